package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/wait"
)

const (
	// pollEvery is how often the summary is asked what has finished.
	pollEvery = 50 * time.Millisecond
	// longestStall is how long a run waits while no order finishes.
	longestStall = time.Minute
)

// finished counts the orders that will go no further in this run.
func (r *run) finished(summary api.Summary) (n int) {
	for state, orders := range summary.Orders {
		if state.Finished() || (state == contract.StateConfirmed && r.ShipAfter == "off") {
			n += orders.Count
		}
	}
	return n
}

// drain waits until every order has finished and no message is waiting, so that
// the read model's work is inside the measured time.
func (r *run) drain(ctx context.Context) error {
	bar := r.bar("finishing")
	defer bar.end()
	done, moved := 0, time.Now()
	for {
		summary, err := api.GetSummary.Call(ctx, r.client, api.None{})
		if err != nil {
			return fmt.Errorf("read the summary: %w", err)
		}
		waiting := len(summary.Unreachable)
		for _, queue := range summary.Queues {
			waiting += queue.Messages
		}
		if now := r.finished(summary); now > done {
			done, moved = now, time.Now()
		}
		bar.show(float64(done) / float64(max(r.accepted, 1)))
		switch {
		case summary.DeadLetters > 0:
			return fmt.Errorf("there are %d dead letters", summary.DeadLetters)
		case done >= r.accepted && waiting == 0 && summary.OutboxLagSeconds == 0:
			return nil
		case time.Since(moved) > longestStall:
			return fmt.Errorf("%d of %d orders finished, and then nothing for %s", done, r.accepted, longestStall)
		}
		if err := wait.For(ctx, pollEvery); err != nil {
			return err
		}
	}
}
