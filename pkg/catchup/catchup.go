// Package catchup lets a service that follows order events find those that it
// never got, by reading the order service's list of changes behind its queue.
//
// A service that uses it keeps the progress in its own database:
//
//	CREATE TABLE sweeps (name text PRIMARY KEY, through timestamptz NOT NULL);
package catchup

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/millrace/millrace/pkg/api"
)

// settleTime is far longer than a transaction of the order service can last,
// with room for clocks that disagree.
const settleTime = 2 * time.Minute

const pageSize = 1000

// Mend makes up for whatever is missing of a page of changes. It sees each change at least twice.
type Mend func(context.Context, []api.OrderChange) error

// Follower reads the order service's changes.
type Follower struct {
	db       *pgxpool.Pool
	source   api.Client
	patience time.Duration
	started  time.Time
	// latestEvent is when the latest event from the queue was made, until Run takes it.
	latestEvent atomic.Pointer[time.Time]
}

// New makes a follower that gives each event so long to come by the queue.
func New(db *pgxpool.Pool, orderService api.Client, patience time.Duration) *Follower {
	return &Follower{db: db, source: orderService, patience: patience, started: time.Now()}
}

// Interval is how often to call Run.
func (f *Follower) Interval() time.Duration { return max(f.patience/2, 100*time.Millisecond) }

// NoteEvent takes the time of the order event now being handled. The next Run
// stays behind it, since a later change is not lost, only queued.
func (f *Follower) NoteEvent(occurredAt time.Time) { f.latestEvent.Store(&occurredAt) }

// Run gives mend the changes that are new since the last run, and none from before since.
//
// A change is stamped before it is committed, so a prompt sweep can pass it
// unseen. A second sweep follows, once every such commit must have ended.
func (f *Follower) Run(ctx context.Context, since time.Time, mend Mend) error {
	now := time.Now()
	if now.Sub(f.started) < f.Interval() { // first let the consumer show where it is
		return nil
	}
	if latestEvent := f.latestEvent.Swap(nil); latestEvent != nil && latestEvent.Before(now) {
		now = *latestEvent
	}
	if err := f.sweep(ctx, "prompt", since, now.Add(-f.patience), mend); err != nil {
		return err
	}
	return f.sweep(ctx, "settled", since, now.Add(-f.patience-settleTime), mend)
}

// sweep goes on from where it last stopped. Replicas share its progress, and at
// worst read a page twice.
func (f *Follower) sweep(ctx context.Context, name string, since, to time.Time, mend Mend) error {
	from, err := f.readProgress(ctx, name, since)
	if err != nil {
		return err
	}
	req := api.ListOrderChangesRequest{From: from, To: to, Page: api.Page{Limit: pageSize}}
	for through := from; through.Before(to); {
		page, err := api.ListOrderChanges.Call(ctx, f.source, req)
		if err != nil {
			return fmt.Errorf("list the order service's changes: %w", err)
		}
		if err := mend(ctx, page.Changes); err != nil {
			return err
		}
		through, req.Cursor = to, page.NextCursor
		if req.Cursor != "" {
			through = page.Changes[len(page.Changes)-1].UpdatedAt
		}
		if err := f.saveProgress(ctx, name, through); err != nil {
			return err
		}
	}
	return nil
}
