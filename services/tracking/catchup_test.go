package tracking_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service"
)

func TestLostMessagesHealByThemselves(t *testing.T) {
	r := start(t, service.Environment{"MILLRACE_NUDGE_AFTER": "200ms"})
	const caughtUp = `SELECT EXISTS (SELECT FROM orders WHERE order_id = $1 AND version = $2)`
	heals := func(t *testing.T, o contract.Order) {
		t.Helper()
		r.eventually(t, caughtUp, o.OrderID, o.Version)
		assert.Equal(t, o, r.get(t, o.OrderID))
	}
	// Dated ahead, so that no sweep passes a change before it is made.
	soon := func(o contract.Order) contract.Order {
		o.UpdatedAt = o.UpdatedAt.Add(time.Second)
		return r.source.put(o)
	}

	t.Run("an order of which nothing came", func(t *testing.T) { heals(t, soon(newOrder())) })

	t.Run("an order whose last event was lost", func(t *testing.T) {
		o := newOrder()
		r.project(t, o)
		heals(t, soon(next(o, contract.StateConfirmed)))
	})

	t.Run("a change that was committed after the prompt sweep had passed its time", func(t *testing.T) {
		r.eventually(t, `SELECT count(*) = 2 FROM sweeps`)
		o := newOrder()
		o.UpdatedAt = o.UpdatedAt.Add(-2*time.Minute + time.Second)
		heals(t, r.source.put(o))
	})
}
