package web

import (
	"fmt"
	"net/http"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

var orderForms = forms{
	"cancel": simply(api.CancelOrder, "Cancellation requested."),
	"nudge":  simply(api.NudgeOrder, "The order has asked again for what it is waiting on."),
	"erase":  simply(api.EraseOrder, "Every service has been told to forget this order's customer."),
	"refund": refund,
	"resolve": func(v *visit) (result, error) {
		return resolve(v, api.Resolution{PaymentMethod: v.field("payment_method"), PaymentCustomer: v.field("payment_customer")}, "Charging the new payment method.")
	},
	"write-off": func(v *visit) (result, error) { return resolve(v, api.Resolution{WriteOff: true}, "Written off.") },
	"dismiss":   func(v *visit) (result, error) { return resolve(v, api.Resolution{Dismiss: true}, "Dismissed.") },
}

func simply(route api.Endpoint[api.OrderRequest, contract.Order], said string) func(*visit) (result, error) {
	return func(v *visit) (result, error) {
		_, err := route.Call(v.Context(), v.api, api.OrderRequest{OrderID: v.orderID()})
		return done(said), err
	}
}

func resolve(v *visit, how api.Resolution, said string) (result, error) {
	how.Note = v.field("note")
	_, err := api.ResolveOrder.Call(v.Context(), v.api, api.ResolveOrderRequest{OrderID: v.orderID(), Body: how})
	return done(said), err
}

func refund(v *visit) (result, error) {
	record, err := readOrder(v)
	if err != nil {
		return result{}, err
	}
	order, asked := record.Order, api.NewRefund{Reason: v.field("reason")}
	if asked.AmountMinor, err = v.amount("amount", order.Currency); err != nil {
		return result{}, err
	}
	// Fields go by place and not by SKU, since a browser rewrites line breaks in a form.
	for i, item := range merged(order) {
		if name := fmt.Sprint("restock-", i); v.field(name) != "" {
			if item.Qty, err = v.whole(name); err != nil {
				return result{}, err
			} else if item.Qty != 0 {
				asked.Restock = append(asked.Restock, item)
			}
		}
	}
	_, err = api.RefundOrder.Call(v.Context(), v.api, api.RefundOrderRequest{OrderID: order.OrderID, Idempotent: v.once(), Body: asked})
	if api.StatusOf(err) == http.StatusUnprocessableEntity && asked.AmountMinor > order.Refundable() { // the API says it in minor units
		err = api.Refuse(http.StatusUnprocessableEntity, "only %s is left to refund", order.Money(order.Refundable()))
	}
	return done(fmt.Sprintf("A refund of %s is under way.", order.Money(asked.AmountMinor))), err
}
