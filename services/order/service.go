// Package order runs the checkout saga, and alone decides an order's state.
//
// Read it in this order: http_place.go takes an order in; saga.go is the rules, a
// method for each state; advance.go wraps a decision with timers and events;
// reconciler.go resends what goes unanswered; stuck.go says when to call a person.
package order

import (
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/idempotency"
	"github.com/millrace/millrace/pkg/pg"
	"github.com/millrace/millrace/pkg/service"
)

// Service is the order service.
var Service = service.Define(contract.OrderService, wire)

// desk is the running service.
type desk struct {
	config
	db        *pgxpool.Pool
	bus       *bus.Bus
	log       *slog.Logger
	group     *bus.Group[*unit]
	watcher   *pg.Watcher[contract.OrderID, Order]
	draining  <-chan struct{}
	publicURL string
	// backlog is how many checkouts are undecided, as of a moment ago.
	backlog atomic.Int64
}

func wire(rt *service.Runtime, cfg config) error {
	d := &desk{
		config: cfg, db: rt.DB, bus: rt.Bus, log: rt.Log,
		draining: rt.Draining(), publicURL: string(rt.Shared.PublicURL),
	}
	d.watcher = pg.NewWatcher(d.readChanged)
	d.group = bus.NewGroup(rt.Bus, d.newUnit)
	d.group.Consume(func(u *unit, in bus.Delivery) { u.orders.Need(in.OrderID) }, d.handle)
	d.routes(rt.API)

	rt.Every("reconcile", cfg.reconcileEvery(), d.reconcile)
	rt.Every("measure the backlog", 500*time.Millisecond, d.measureBacklog)
	rt.Prune(idempotency.TableName, "created_at", idempotency.Retention)
	rt.Metrics.MustRegister(collector{d})
	return nil
}
