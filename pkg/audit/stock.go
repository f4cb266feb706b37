package audit

import (
	"context"
	"fmt"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// judgeStock is the invariants of one SKU. It is pure. To promise more than is
// on hand is an oversale, except by as many units as the warehouse has written down.
func judgeStock(b api.StockBalance, writtenDown int64) []Breach {
	var found findings
	if b.Reserved != b.ReservedSum {
		found.add(StockSumsDiffer, "reserved is %d, and its holds come to %d", b.Reserved, b.ReservedSum)
	}
	if b.Committed != b.CommittedSum {
		found.add(StockSumsDiffer, "committed is %d, and its sales come to %d", b.Committed, b.CommittedSum)
	}
	if shortfall(b) > writtenDown {
		found.add(Oversold, "%d are promised and %d on hand, and counts and adjustments explain only %d of the difference",
			b.ReservedSum+b.CommittedSum, b.OnHand, writtenDown)
	}
	for i := range found {
		found[i].SKU = b.SKU
	}
	return found
}

func shortfall(b api.StockBalance) int64 { return b.ReservedSum + b.CommittedSum - b.OnHand }

// stockBreaches needs no second look, as the balances come from one snapshot.
func (s source) stockBreaches(ctx context.Context) (breaches []Breach, _ error) {
	list, err := call(ctx, s, api.ListStockBalances, api.None{})
	if err != nil {
		return nil, err
	}
	for _, balance := range list.Balances {
		var writtenDown int64
		if short := shortfall(balance); short > 0 {
			if writtenDown, err = s.writtenDown(ctx, balance.SKU, short); err != nil {
				return nil, fmt.Errorf("explain the shortfall of %q: %w", balance.SKU, err)
			}
		}
		breaches = append(breaches, judgeStock(balance, writtenDown)...)
	}
	return breaches, nil
}

// writtenDown sums what counts and adjustments have taken off, reading back until that is enough.
func (s source) writtenDown(ctx context.Context, sku contract.SKU, enough int64) (units int64, _ error) {
	err := api.EachPage(func(page api.Page) (api.More, error) {
		list, err := call(ctx, s, api.ListStockMovements, api.ListStockMovementsRequest{SKU: sku, Page: page})
		for _, m := range list.Movements {
			if m.Delta < 0 && m.Kind != api.MovementShipment {
				units -= m.Delta
			}
			if units >= enough {
				return api.More{}, nil
			}
		}
		return list.More, unlessNotFound(err)
	})
	return units, err
}
