package lab

import (
	"context"
	"fmt"
	"strings"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// Books is what the system and the provider say.
type Books struct {
	// Orders come from the order service, the source of truth.
	Orders      []api.OrderRecord
	Stock       []api.Stock
	Ledger      Ledger
	DeadLetters int
}

// books reads them. They only add up while the system is quiet.
func (r *Rig) books(ctx context.Context) (b Books, err error) {
	err = api.EachPage(func(page api.Page) (api.More, error) {
		list, err := Ask(ctx, r, api.ListOrderRecords, api.ListOrderRecordsRequest{Page: page})
		b.Orders = append(b.Orders, list.Records...)
		return list.More, err
	})
	if err != nil {
		return b, fmt.Errorf("list the orders: %w", err)
	}
	err = api.EachPage(func(page api.Page) (api.More, error) {
		list, err := Ask(ctx, r, api.ListStock, api.ListStockRequest{Page: page})
		b.Stock = append(b.Stock, list.Stock...)
		return list.More, err
	})
	if err != nil {
		return b, fmt.Errorf("list the stock: %w", err)
	}
	if b.Ledger, err = r.Ledger(ctx); err != nil {
		return b, err
	}
	b.DeadLetters, err = r.deadLetters()
	return b, err
}

// Outcome is an order's state, with the reason if it has one.
func Outcome(order contract.Order) string {
	return strings.TrimSpace(string(order.State) + " " + string(order.Reason))
}

// DescribeStock puts a SKU's figures in words.
func DescribeStock(s api.Stock) string {
	return fmt.Sprintf("on hand %d, reserved %d, committed %d, available %d",
		s.OnHand, s.Reserved, s.Committed, s.Available)
}

// Currency is the one that the lab's shop sells in.
const Currency contract.Currency = "EUR"

func money(amount contract.Minor) contract.Money {
	return contract.Money{Minor: amount, Currency: Currency}
}
