package systemtest

import (
	"crypto/rand"
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// price is what one unit costs in a basket.
const price contract.Minor = 1999

// stock puts units of a new SKU on the shelf.
func (s *shop) stock(units int64) contract.SKU {
	s.t.Helper()
	sku := contract.SKU("SKU-" + rand.Text()[:10])
	must(s, api.SetStock, api.SetStockRequest{SKU: sku, Body: api.StockCount{OnHand: units}})
	return sku
}

func line(sku contract.SKU, qty int64) contract.Line {
	return contract.Line{Item: contract.Item{SKU: sku, Qty: qty}, UnitPriceMinor: price}
}

// basket is a checkout in euros.
func basket(card string, lines ...contract.Line) contract.Checkout {
	return contract.Checkout{Currency: "EUR", PaymentMethod: card, Lines: lines}
}

// repeat is the same checkout, n times.
func repeat(n int, checkout contract.Checkout) []contract.Checkout {
	return slices.Repeat([]contract.Checkout{checkout}, n)
}

// placing is the request that posts a checkout, under a new key.
func placing(checkout contract.Checkout) api.PlaceOrderRequest {
	return api.PlaceOrderRequest{Idempotent: newKey(), Body: api.NewOrder{Checkout: checkout}}
}

// submit posts a checkout, and is safe in any goroutine.
func (s *shop) submit(checkout contract.Checkout) (contract.OrderID, error) {
	placed, err := try(s, api.PlaceOrder, placing(checkout))
	if err != nil {
		return "", fmt.Errorf("place an order: %w", err)
	}
	return placed.OrderID, nil
}

// place posts a checkout, and does not wait for its outcome.
func (s *shop) place(checkout contract.Checkout) contract.OrderID {
	s.t.Helper()
	id, err := s.submit(checkout)
	require.NoError(s.t, err)
	return id
}

// confirmed places an order, and waits until the warehouse has it.
func (s *shop) confirmed(checkout contract.Checkout) contract.OrderID {
	s.t.Helper()
	id := s.place(checkout)
	s.fulfilment(id, api.FulfilmentOpen)
	return id
}

// completed takes an order all the way.
func (s *shop) completed(checkout contract.Checkout) contract.OrderID {
	s.t.Helper()
	id := s.place(checkout)
	s.ship(id)
	s.settled(id, contract.StateCompleted)
	return id
}

func (s *shop) cancel(id contract.OrderID) {
	s.t.Helper()
	must(s, api.CancelOrder, api.OrderRequest{OrderID: id})
}

// ship waits for the order to reach the warehouse, and ships it.
func (s *shop) ship(id contract.OrderID) {
	s.t.Helper()
	must(s, api.ShipFulfilment, api.ShipFulfilmentRequest{
		FulfilmentID: s.fulfilment(id, api.FulfilmentOpen, api.FulfilmentAccepted, api.FulfilmentCancelRequested),
		Body:         &api.Parcel{Carrier: "DHL", TrackingNumber: "JD0146"},
	})
}

// rush posts the checkouts all at once.
func (s *shop) rush(checkouts []contract.Checkout) []contract.OrderID {
	s.t.Helper()
	ids := make([]contract.OrderID, len(checkouts))
	var buyers errgroup.Group
	for i, checkout := range checkouts {
		buyers.Go(func() (err error) {
			ids[i], err = s.submit(checkout)
			return err
		})
	}
	require.NoError(s.t, buyers.Wait())
	return ids
}

// accept waits for the order to reach the warehouse, which takes it on.
func (s *shop) accept(id contract.OrderID) {
	s.t.Helper()
	must(s, api.AcceptFulfilment, api.AcceptFulfilmentRequest{FulfilmentID: s.fulfilment(id, api.FulfilmentOpen)})
}
