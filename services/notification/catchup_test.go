package notification_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
	"github.com/millrace/millrace/pkg/service"
	"github.com/millrace/millrace/pkg/service/servicetest"
)

func startCatchingUp(t *testing.T) rig {
	t.Helper()
	r := start(t, service.Environment{"MILLRACE_NUDGE_AFTER": "50ms"})
	r.awaitCount(t, 1, "mailing")
	return r
}

// recovered waits for the catch-up to pass an order's change, and lists the events that a destination has for it.
func (r rig) recovered(t *testing.T, o contract.Order, to string) []string {
	t.Helper()
	r.awaitCount(t, 1, "sweeps WHERE name = 'prompt' AND through > $1", o.UpdatedAt)
	events, err := pg.Values[string](t.Context(), r.DB,
		`SELECT event_type FROM deliveries WHERE order_id = $1 AND destination = $2 ORDER BY 1`, o.OrderID, to)
	require.NoError(t, err)
	return events
}

func TestLostEventsAreMailedAndPostedOnceFromTheOrder(t *testing.T) {
	t.Parallel()
	r := startCatchingUp(t)
	rec := r.subscribe(t, http.StatusOK, contract.OrderConfirmed, contract.OrderCompleted, contract.OrderRefundFailed)
	o := r.confirm(t)
	r.awaitQuiet(t, 1)

	o.Refunds = []contract.Refund{
		{RefundID: "ref_1", State: contract.RefundStateSucceeded}, {RefundID: "ref_2", State: contract.RefundStateFailed},
		{RefundID: "ref_3", State: contract.RefundStatePending},
	}
	o = r.source.change(o, contract.StateCompleted)
	assert.Equal(t, []string{"OrderConfirmed", "OrderRefunded", "OrderShipped"}, r.recovered(t, o, "mail"))
	assert.Equal(t, []string{"OrderCompleted", "OrderConfirmed", "OrderRefundFailed"},
		r.recovered(t, o, string(rec.WebhookID)))

	r.Send(t, o.OrderID, event(contract.OrderShipped, o, 4), event(contract.OrderCompleted, o, 5)) // they were only late
	r.awaitQuiet(t, 3)
	assert.Len(t, r.mailsTo(o), 3)
	assert.Len(t, rec.got(string(o.OrderID)), 3)
}

func TestTheCatchUpFetchesNoOrderThatIsOwedNothing(t *testing.T) {
	t.Parallel()
	r := startCatchingUp(t)
	mailed, anonymous := r.confirm(t), newOrder()
	anonymous.Email = ""
	r.awaitQuiet(t, 1)

	for _, o := range []contract.Order{
		r.source.change(mailed, contract.StateConfirmed), r.source.change(anonymous, contract.StateCompleted),
		r.source.change(newOrder(), contract.StatePending),
	} {
		r.recovered(t, o, "mail")
		assert.False(t, r.source.wasFetched(o), o.State)
	}
}

func TestTheCatchUpLeavesOrdersOlderThanADestinationOrItsLog(t *testing.T) {
	t.Parallel()
	r := startCatchingUp(t)
	hook := string(r.subscribe(t, http.StatusOK).WebhookID)
	placed := func(daysAgo int) contract.Order {
		o := newOrder()
		o.CreatedAt = time.Now().AddDate(0, 0, -daysAgo)
		return r.source.change(o, contract.StateCancelled)
	}
	assert.Empty(t, r.recovered(t, placed(1), "mail"), "from before there was a mail server")

	_, err := r.DB.Exec(t.Context(), `UPDATE mailing SET since = now() - interval '1 year'`)
	require.NoError(t, err)
	recent, old := placed(29), placed(31)
	assert.Equal(t, []string{"OrderCancelled"}, r.recovered(t, recent, "mail"))
	assert.Empty(t, r.recovered(t, recent, hook), "from before the endpoint")
	assert.Empty(t, r.recovered(t, old, "mail"), "its mail may have been pruned")
}

func TestASnapshotFromBeforeAnErasureBringsNothingBack(t *testing.T) {
	t.Parallel()
	r := startCatchingUp(t)
	hook, o := string(r.subscribe(t, http.StatusOK).WebhookID), newOrder()
	r.Send(t, o.OrderID, contract.ErasePersonalData{})
	servicetest.Expect[contract.PersonalDataErased](t, r.Wire, o.OrderID)

	o = r.source.change(o, contract.StateCancelled)
	assert.Equal(t, []string{"OrderCancelled", "OrderPlaced"}, r.recovered(t, o, hook))
	assert.Empty(t, r.recovered(t, o, "mail"))
	assert.Zero(t, r.count(t, holding, o.OrderID))
}
