package tracking_test

import "github.com/millrace/millrace/pkg/contract"

// scene is an order at some point in its life, and what its page must say.
type scene struct {
	name  string
	order contract.Order
	says  []string
}

func scenes() []scene {
	at := func(state contract.OrderState, payment contract.PaymentState, reason contract.Reason) contract.Order {
		o := next(newOrder(), state)
		o.Payment.State, o.Reason = payment, reason
		return o
	}
	challenged := at(contract.StateStockHeld, contract.PaymentStateActionRequired, "")
	challenged.Payment.ActionURL = "https://bank.example.com/check"
	soldOut := at(contract.StateRejected, contract.PaymentStateNone, contract.ReasonOutOfStock)
	soldOut.ReasonSKUs = []contract.SKU{"cable"}
	shipped := at(contract.StateCompleted, contract.PaymentStateCaptured, "")
	shipped.Payment.CapturedMinor = shipped.TotalMinor
	shipped.Shipments = []contract.Shipment{
		{Carrier: "DHL", TrackingNumber: "JD014600003828", ShippedAt: shipped.UpdatedAt},
	}
	shipped.Refunds = []contract.Refund{
		{State: contract.RefundStateSucceeded, AmountMinor: 1999}, {State: contract.RefundStatePending, AmountMinor: 490},
	}
	yen := at(contract.StateStockHeld, contract.PaymentStateAuthorizing, "")
	yen.Currency = "JPY"

	return []scene{
		{"pending", newOrder(), []string{"We’ve got your order", "€19.99 each", "€39.98",
			"€152.88", "€4.90", "−€10.00", "€147.78", "Mühlenweg 12"}},
		{"paying-in-yen", yen, []string{"Confirming your payment", "¥14,778"}},
		{"challenged", challenged, []string{"Your bank needs a quick check", `href="https://bank.example.com/check"`}},
		{"confirmed", at(contract.StateConfirmed, contract.PaymentStateAuthorized, ""),
			[]string{"is confirmed", "charged only when"}},
		{"shipped", shipped, []string{"has shipped", "JD014600003828", "DHL", "€147.78 was charged",
			"Refunded", "−€19.99", "Refund on its way"}},
		{"cancelling", at(contract.StateCancelling, contract.PaymentStateAuthorized, contract.ReasonAuthorizationLapsed),
			[]string{"Cancelling", "approval ran out"}},
		{"cancelled", at(contract.StateCancelled, contract.PaymentStateVoided, contract.ReasonCancelRequested),
			[]string{"is cancelled", "haven’t been charged"}},
		{"expired", at(contract.StateExpired, contract.PaymentStateNone, contract.ReasonHoldExpired),
			[]string{"has expired"}},
		{"sold-out", soldOut, []string{"sold out", "Not available", "haven’t been charged"}},
		{"declined", at(contract.StateRejected, contract.PaymentStateDeclined, contract.ReasonPaymentDeclined),
			[]string{"was declined"}},
		{"called-off", at(contract.StateRejected, contract.PaymentStateVoiding, contract.ReasonWarehouseCancelled),
			[]string{"can’t ship"}},
		{"unpaid", at(contract.StatePaymentFailed, contract.PaymentStateCaptureFailed, contract.ReasonCaptureFailed),
			[]string{"didn’t go through"}},
	}
}
