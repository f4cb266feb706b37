package systemtest

import (
	"sync"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

// trade is a steady stream of one-unit orders, with a warehouse that ships them.
type trade struct {
	*shop
	sku     contract.SKU
	closing chan struct{}
	buyers  sync.WaitGroup
	mu      sync.Mutex
	ids     []contract.OrderID
}

const tradeStock = 1_000_000

func (s *shop) trade() *trade {
	tr := &trade{shop: s, sku: s.stock(tradeStock), closing: make(chan struct{})}
	for range 4 {
		tr.buyers.Go(tr.buy)
	}
	var warehouse sync.WaitGroup
	warehouse.Go(tr.shipAll)
	s.t.Cleanup(func() {
		tr.buyers.Wait()
		warehouse.Wait()
	})
	return tr
}

func (tr *trade) buy() {
	for {
		select {
		case <-tr.closing:
			return
		case <-tr.t.Context().Done():
			return
		case <-time.After(40 * time.Millisecond):
		}
		id, err := tr.submit(basket(sandboxapi.CardVisa, line(tr.sku, 1)))
		if !assert.NoError(tr.t, err) {
			return
		}
		tr.mu.Lock()
		tr.ids = append(tr.ids, id)
		tr.mu.Unlock()
	}
}

// shipAll runs until the test ends. What it fails to ship is still open the next time round.
func (tr *trade) shipAll() {
	work := api.ListFulfilmentsRequest{State: api.FulfilmentOpen, Wait: 1, Page: api.Page{Limit: 1000}}
	for tr.t.Context().Err() == nil {
		open, _ := try(tr.shop, api.ListFulfilments, work)
		var steps []api.FulfilmentStep
		for _, f := range open.Fulfilments {
			steps = append(steps, api.FulfilmentStep{FulfilmentID: f.FulfilmentID, Action: api.ActionShip})
		}
		if len(steps) > 0 {
			_, _ = try(tr.shop, api.BulkFulfilments, api.BulkFulfilmentsRequest{Body: api.FulfilmentSteps{Actions: steps}})
		}
	}
}

func (tr *trade) placed() int {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return len(tr.ids)
}

// goOn waits until some more orders have been accepted.
func (tr *trade) goOn() {
	tr.t.Helper()
	before := tr.placed()
	until(tr.shop, "more orders are accepted", tr.placed, func(now int) bool { return now >= before+20 })
}

// assertNothingLost ends the trade, and checks that each accepted order was shipped and paid once.
func (tr *trade) assertNothingLost() {
	tr.t.Helper()
	close(tr.closing)
	tr.buyers.Wait()
	for _, id := range tr.ids {
		tr.settled(id, contract.StateCompleted)
		tr.assertPaidOnce(id, price)
	}
	tr.assertFree(tr.sku, tradeStock-int64(len(tr.ids)))
	assert.Empty(tr.t, tr.deadLetters())
}
