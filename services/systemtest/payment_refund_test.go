package systemtest

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

func refundOf(id contract.OrderID, amount contract.Minor, restock ...contract.Item) api.RefundOrderRequest {
	refund := api.NewRefund{AmountMinor: amount, Restock: restock}
	return api.RefundOrderRequest{OrderID: id, Idempotent: newKey(), Body: refund}
}

// askRefund does not wait for the outcome.
func (s *shop) askRefund(id contract.OrderID, amount contract.Minor) {
	s.t.Helper()
	must(s, api.RefundOrder, refundOf(id, amount))
}

func (s *shop) awaitRefund(id contract.OrderID, index int, state contract.RefundState) contract.Order {
	s.t.Helper()
	return s.awaitOrder(id, "the refund is "+string(state),
		func(o contract.Order) bool { return o.Refunds[index].State == state })
}

func TestOfAHundredThirtyAndThirtyAreRefundedButNotFiftyMore(t *testing.T) {
	s := sharedShop(t)
	checkout := basket(sandboxapi.CardVisa, line(s.stock(2), 2))
	checkout.Lines[0].UnitPriceMinor = 50
	id := s.confirmed(checkout)
	_, err := try(s, api.RefundOrder, refundOf(id, 30))
	assert.Equal(t, http.StatusConflict, api.StatusOf(err), "nothing is captured yet")
	s.ship(id)
	s.settled(id, contract.StateCompleted)

	first := refundOf(id, 30, contract.Item{SKU: checkout.Lines[0].SKU, Qty: 1})
	original, repeated := must(s, api.RefundOrder, first), must(s, api.RefundOrder, first)
	assert.Equal(t, original.RefundID, repeated.RefundID)
	s.askRefund(id, 30)
	_, err = try(s, api.RefundOrder, refundOf(id, 50))
	assert.Equal(t, http.StatusUnprocessableEntity, api.StatusOf(err))
	require.ErrorContains(t, err, "40")

	assert.EqualValues(t, 60, s.settled(id, contract.StateCompleted).Payment.RefundedMinor)
	assert.Equal(t, sandboxapi.Totals{Authorizations: 1, Captures: 1, Refunds: 2, Captured: 100, Refunded: 60}, s.money(id))
	s.assertFree(checkout.Lines[0].SKU, 1)
}

func TestRefundsAskedForAtOnceStopAtWhatWasCaptured(t *testing.T) {
	s := sharedShop(t)
	id := s.completed(basket(sandboxapi.CardVisa, line(s.stock(1), 1)))
	var operators sync.WaitGroup
	var accepted atomic.Int64
	for range 20 {
		operators.Go(func() {
			if _, err := try(s, api.RefundOrder, refundOf(id, 600)); err == nil {
				accepted.Add(1)
			} else {
				assert.Equal(t, http.StatusUnprocessableEntity, api.StatusOf(err))
			}
		})
	}
	operators.Wait()
	assert.EqualValues(t, 3, accepted.Load())
	assert.EqualValues(t, 1800, s.settled(id, contract.StateCompleted).Payment.RefundedMinor)
	want := sandboxapi.Totals{Authorizations: 1, Captures: 1, Refunds: 3, Captured: int64(price), Refunded: 1800}
	assert.Equal(t, want, s.money(id))
}

func TestARefundEndsAsTheBankLaterDecides(t *testing.T) {
	s := sharedShop(t)
	sku := s.stock(2)
	returned := s.completed(basket(sandboxapi.CardRefundFails, line(sku, 1)))
	pending := s.completed(basket(sandboxapi.CardRefundPending, line(sku, 1)))
	s.askRefund(returned, price)
	s.askRefund(pending, 500)

	assert.EqualValues(t, 500, s.awaitRefund(pending, 0, contract.RefundStateSucceeded).Payment.RefundedMinor)
	assert.Equal(t, paidAndPartRefunded, s.money(pending))

	order := s.awaitRefund(returned, 0, contract.RefundStateFailed)
	assert.NotEmpty(t, order.Refunds[0].Failure)
	assert.Zero(t, order.Payment.RefundedMinor)
	assert.Equal(t, price, order.Refundable())
	assert.Equal(t, sandboxapi.Totals{Authorizations: 1, Captures: 1, Refunds: 1, Captured: int64(price)}, s.money(returned))
}
