package service

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/trace"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/downstream"
	"github.com/millrace/millrace/pkg/pg"
	"github.com/millrace/millrace/pkg/wait"
)

// pruneEvery is how often old rows are looked for, beginning at start-up.
const pruneEvery = 10 * time.Minute

// Runtime is what a service is wired to. Its methods that add things are for
// the wiring function alone.
type Runtime struct {
	Name    contract.Service
	Shared  Shared
	Log     *slog.Logger
	Metrics *prometheus.Registry
	Tracer  trace.Tracer
	// DB is nil for a service with no migrations.
	DB *pgxpool.Pool
	// Bus is nil for a service with no queue.
	Bus *bus.Bus
	// API serves endpoints on Mux, which also takes plain handlers.
	API *api.Server
	Mux *http.ServeMux
	// Guard stands before Mux. The default lets in only those who show the
	// internal token, and /metrics; a service that faces outwards replaces it.
	Guard func(http.Handler) http.Handler

	draining context.Context //nolint:containedctx // the service's own lifetime
	jobs     []job
	checks   []check
}

type job struct {
	name string
	run  func(context.Context) error
}

// Go adds a job that runs until its context ends, which is after the last
// request has been answered. An error from it stops the service.
func (rt *Runtime) Go(name string, run func(context.Context) error) {
	rt.jobs = append(rt.jobs, job{name, run})
}

// Every adds a job that runs at start-up, and again each time interval has
// passed. An error from it is logged.
func (rt *Runtime) Every(name string, interval time.Duration, run func(context.Context) error) {
	rt.Go(name, func(ctx context.Context) error {
		failing := false
		for {
			err := run(ctx)
			if err != nil && !failing && ctx.Err() == nil { // once for each spell of trouble
				rt.Log.Warn("a background job is failing", "job", name, "error", err)
			}
			failing = err != nil
			if err := wait.For(ctx, interval); err != nil {
				return err
			}
		}
	})
}

// Prune keeps a table from growing without bound: see [pg.Prune].
func (rt *Runtime) Prune(table, column string, keep time.Duration) {
	rt.Every("prune "+table, pruneEvery, func(ctx context.Context) error {
		return pg.Prune(ctx, rt.DB, table, column, keep)
	})
}

// Draining is closed when shutdown begins. A request that is only waiting or
// streaming should end then.
func (rt *Runtime) Draining() <-chan struct{} { return rt.draining.Done() }

// Peer makes a client for another service, with a bulkhead, breaker and
// connection pool of its own. Call it once for each.
func (rt *Runtime) Peer(name contract.Service) api.Client { return rt.PeerAs(string(name), name) }

// PeerAs is Peer for a second client of one service, whose metrics need a label of their own.
func (rt *Runtime) PeerAs(label string, name contract.Service) api.Client {
	client := downstream.New(downstream.Config{
		Name: label, Attempts: 2, MaxWait: time.Second, MaxOpenFor: 2 * time.Second, MaxBody: 1 << 30,
	}, rt.Metrics)
	rt.Go("client for "+label, func(ctx context.Context) error {
		<-ctx.Done()
		client.Close()
		return nil
	})
	return api.Client{URL: rt.Shared.URL(name), Key: string(rt.Shared.InternalToken), Caller: string(rt.Name), HTTP: client}
}
