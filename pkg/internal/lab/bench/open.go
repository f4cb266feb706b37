package bench

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/millrace/millrace/pkg/wait"
)

// maxOpenRequests bounds the sockets. An order that has to wait for one is late, and counted so.
const maxOpenRequests = 4096

// openLoop posts orders evenly over the run's length, whether or not those before
// were answered, and then waits for them all. An order's latency counts from when
// it was due, so a stall of the server or of this loop hides nothing.
func (r *run) openLoop(ctx context.Context, p *Phase, count int, prefer patience, order func(n int) []byte) error {
	if count < 1 {
		return fmt.Errorf("%s: there are no orders to place; try a longer run", p.Name)
	}
	answers, latencies := make([]string, count), make([]time.Duration, count)
	gap := time.Duration(r.For) / time.Duration(count)
	bar, began := r.bar(p.Name), time.Now()
	all, sending := errgroup.WithContext(ctx)
	all.SetLimit(maxOpenRequests)
	for n := range count {
		due := began.Add(time.Duration(n) * gap)
		if wait.For(sending, time.Until(due)) != nil {
			break
		}
		bar.show(float64(n) / float64(count))
		all.Go(func() (err error) {
			answers[n], err = r.post(sending, prefer, order(n))
			latencies[n] = time.Since(due)
			return err
		})
	}
	err := all.Wait()
	bar.end()
	if err != nil {
		return err
	}

	p.Answers = map[string]int{}
	for _, answer := range answers {
		p.Answers[answer]++
	}
	p.Orders = count - p.Answers[shed]
	r.accepted += p.Orders
	perSecond := max(int(time.Second/max(gap, 1)), 1)
	p.Latency, p.LatencyBySecond = new(summarise(latencies)), summariseEach(latencies, perSecond)
	return r.drain(ctx)
}
