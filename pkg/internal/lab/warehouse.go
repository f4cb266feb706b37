package lab

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// mostSteps is how many the bulk route takes in one request.
const mostSteps = 1000

// LoadStock gives a new SKU its units.
func (r *Rig) LoadStock(ctx context.Context, sku contract.SKU, units int64) error {
	count := api.SetStockRequest{SKU: sku, Body: api.StockCount{OnHand: units}}
	if _, err := Ask(ctx, r, api.SetStock, count); err != nil {
		return fmt.Errorf("load %s: %w", sku, err)
	}
	r.Record.note(func() { r.Record.Loaded[sku.Key()] = units })
	return nil
}

// Fulfilments lists the warehouse's work in one state.
func (r *Rig) Fulfilments(ctx context.Context, state api.FulfilmentState) (all []api.Fulfilment, err error) {
	err = api.EachPage(func(page api.Page) (api.More, error) {
		list, err := Ask(ctx, r, api.ListFulfilments, api.ListFulfilmentsRequest{State: state, Page: page})
		all = append(all, list.Fulfilments...)
		return list.More, err
	})
	return all, err
}

// Work has the warehouse take an action on each fulfilment. One that is refused
// has lost a race with a cancel, and its parcel stays where it is.
func (r *Rig) Work(ctx context.Context, action api.FulfilmentAction, fulfilments ...api.Fulfilment) error {
	for batch := range slices.Chunk(fulfilments, mostSteps) {
		var req api.BulkFulfilmentsRequest
		for _, f := range batch {
			req.Body.Actions = append(req.Body.Actions, api.FulfilmentStep{FulfilmentID: f.FulfilmentID, Action: action})
		}
		done, err := Ask(ctx, r, api.BulkFulfilments, req)
		if err != nil {
			return fmt.Errorf("%s fulfilments: %w", action, err)
		}
		for i, result := range done.Results {
			if result.Status == http.StatusOK {
				r.Record.noteWork(batch[i].OrderID, action)
			}
		}
	}
	return nil
}

// AwaitFulfilment waits until the warehouse has an order. It finds none for one
// that ends first, as even a CONFIRMED order does if its hold has just expired.
func (r *Rig) AwaitFulfilment(ctx context.Context, id contract.OrderID) (found []api.Fulfilment, err error) {
	err = Await(ctx, "the warehouse has "+string(id), func() (bool, error) {
		order, err := api.GetOrder.Call(ctx, r.API, api.GetOrderRequest{OrderID: id})
		if err != nil || order.State.Abandoned() {
			return true, err
		}
		list, err := api.ListFulfilments.Call(ctx, r.API, api.ListFulfilmentsRequest{OrderID: id, Wait: 1})
		found = list.Fulfilments
		return len(found) > 0, err
	})
	return found, err
}
