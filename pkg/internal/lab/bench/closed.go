package bench

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/wait"
)

// buyers is how many requests a closed loop has open.
const buyers = 128

// extent says how far a closed loop has got. It ends at 1.
type extent func(elapsed time.Duration, orders int) (share float64)

func lasting(d Duration) extent {
	return func(elapsed time.Duration, _ int) float64 { return float64(elapsed) / float64(d) }
}

func placing(total int) extent {
	return func(_ time.Duration, orders int) float64 {
		if orders >= total {
			return 1
		}
		return float64(orders) / float64(total)
	}
}

// closedLoop places an order whenever fewer than InFlight are unfinished, and then waits for them all.
func (r *run) closedLoop(ctx context.Context, p *Phase, e extent) error {
	watching, stop := context.WithCancel(ctx)
	var finished atomic.Int64
	go func() {
		for wait.For(watching, pollEvery) == nil {
			if summary, err := api.GetSummary.Call(watching, r.client, api.None{}); err == nil {
				finished.Store(int64(r.finished(summary)))
			}
		}
	}()
	err := r.place(ctx, p, e, func(n int) {
		// After a stall the order is let through, so that the loop ends and drain reports it.
		deadline := time.Now().Add(longestStall)
		for n-int(finished.Load()) >= r.InFlight && time.Now().Before(deadline) {
			if wait.For(ctx, pollEvery) != nil {
				return
			}
		}
	})
	stop()
	if err != nil {
		return err
	}
	return r.drain(ctx)
}

// place posts orders as fast as they are accepted. It calls admit before the run's nth, which may hold it back.
func (r *run) place(ctx context.Context, p *Phase, e extent, admit func(n int)) error {
	bar, began := r.bar(p.Name), time.Now()
	defer bar.end()
	var begun, placed atomic.Int64
	all, ctx := errgroup.WithContext(ctx)
	buy := func() error {
		for {
			n := int(begun.Add(1)) - 1
			share := e(time.Since(began), n)
			if share >= 1 {
				return nil
			}
			bar.show(share)
			admit(r.accepted + n)
			switch answer, err := r.post(ctx, atOnce, r.order(r.accepted+n)); {
			case err != nil:
				return err
			case answer == shed:
				return fmt.Errorf("order %d was answered %s: try fewer in flight", n+1, shed)
			}
			placed.Add(1)
		}
	}
	for range buyers {
		all.Go(buy)
	}
	err := all.Wait()
	p.Orders = int(placed.Load())
	r.accepted += p.Orders
	return err
}
