package devstack

import (
	"context"
	"errors"
	"slices"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// loadDemoStock stocks a folder on its first start only, so that it never
// overwrites a count.
func (s *Stack) loadDemoStock(ctx context.Context) error {
	canLoad := slices.Contains(s.options.Services, gateway) && slices.Contains(s.options.Services, inventory)
	if s.options.DemoStock && canLoad && !s.state.Used {
		if err := errors.Join(s.setStock(ctx, "KEYBOARD", 100), s.setStock(ctx, "MONITOR", 0)); err != nil {
			s.say("The demo stock was not loaded: %v", err)
		}
	}
	s.state.Used = true
	return s.saveState()
}

func (s *Stack) setStock(ctx context.Context, sku contract.SKU, onHand int64) error {
	client := api.Client{URL: s.URL(gateway), Key: s.robotKey()}
	_, err := api.SetStock.Call(ctx, client, api.SetStockRequest{SKU: sku, Body: api.StockCount{OnHand: onHand}})
	return err
}
