package systemtest

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

func TestAnOrderIsHeldConfirmedShippedAndCaptured(t *testing.T) {
	s := sharedShop(t)
	sku := s.stock(10)
	checkout := basket(sandboxapi.CardVisa, line(sku, 2))
	checkout.ShippingMinor = 490

	request := placing(checkout)
	request.Prefer = "wait=60"
	placed := must(s, api.PlaceOrder, request)
	require.Equal(t, contract.StateConfirmed, placed.State)
	s.fulfilment(placed.OrderID, api.FulfilmentOpen)
	assert.Equal(t, api.Stock{SKU: sku, OnHand: 10, Committed: 2, Available: 8}, s.level(sku))
	assert.Equal(t, sandboxapi.Totals{Authorizations: 1, Held: 4488}, s.money(placed.OrderID))

	s.ship(placed.OrderID)
	order := s.settled(placed.OrderID, contract.StateCompleted)
	s.assertFree(sku, 8)
	s.assertPaidOnce(order.OrderID, 4488)
	assert.Equal(t, order, must(s, api.GetOrder, api.GetOrderRequest{OrderID: order.OrderID, MinVersion: order.Version}))
}

func TestAFreeOrderNeedsNoProvider(t *testing.T) {
	s := sharedShop(t)
	checkout := basket("", line(s.stock(1), 1))
	checkout.DiscountMinor = price
	assert.Empty(t, s.ledger(s.completed(checkout)))
}

func TestTwoHundredBuyersGetExactlyTheFiveUnits(t *testing.T) {
	s := sharedShop(t)
	sku := s.stock(5)
	confirmed := 0
	for _, id := range s.rush(repeat(200, basket(sandboxapi.CardVisa, line(sku, 1)))) {
		if order := s.await(id, contract.StateConfirmed, contract.StateRejected); order.State == contract.StateConfirmed {
			confirmed++
			s.fulfilment(id, api.FulfilmentOpen)
		} else {
			assert.Equal(t, contract.ReasonOutOfStock, order.Reason)
			assert.Empty(t, s.ledger(id), "a buyer who got nothing reached the provider")
		}
	}
	assert.Equal(t, 5, confirmed)
	assert.Equal(t, api.Stock{SKU: sku, OnHand: 5, Committed: 5}, s.level(sku))
}

func TestOneSKUOnTwoLinesCountsTwice(t *testing.T) {
	s := sharedShop(t)
	sku := s.stock(3)
	s.settled(s.place(basket(sandboxapi.CardVisa, line(sku, 2), line(sku, 2))), contract.StateRejected)
	s.completed(basket(sandboxapi.CardVisa, line(sku, 2), line(" "+sku+" ", 1)))
	s.assertFree(sku, 0)
}

func TestAShortThirdLineLeavesTheFirstTwoUnheld(t *testing.T) {
	s := sharedShop(t)
	first, second, short := s.stock(5), s.stock(5), s.stock(1)
	id := s.place(basket(sandboxapi.CardVisa, line(first, 1), line(second, 1), line(short, 2)))
	order := s.settled(id, contract.StateRejected)
	assert.Equal(t, []contract.SKU{short}, order.ReasonSKUs)
	s.assertFree(first, 5)
	s.assertFree(second, 5)
	s.assertFree(short, 1)
}

func TestTwentyPostsWithOneKeyMakeOneOrderAndOneAuthorisation(t *testing.T) {
	s := sharedShop(t)
	sku := s.stock(100)
	request := placing(basket(sandboxapi.CardVisa, line(sku, 1)))
	answers := make([]api.PlacedOrder, 20)
	var clicks sync.WaitGroup
	for i := range answers {
		clicks.Go(func() {
			var err error
			answers[i], err = try(s, api.PlaceOrder, request)
			assert.NoError(t, err)
		})
	}
	clicks.Wait()
	for _, answer := range answers {
		require.Equal(t, answers[0], answer)
	}

	s.ship(answers[0].OrderID)
	s.settled(answers[0].OrderID, contract.StateCompleted)
	s.assertFree(sku, 99)
	s.assertPaidOnce(answers[0].OrderID, price)
}
