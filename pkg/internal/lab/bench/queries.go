package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/wait"
)

// query is something that an operator asks.
type query struct {
	name string
	ask  func() error
}

// queriesAbout gives the summary, and searches that find the nth order.
func (r *run) queriesAbout(ctx context.Context, n int) []query {
	search := func(filter api.ListOrdersRequest) func() error {
		return func() error {
			_, err := api.ListOrders.Call(ctx, r.client, filter)
			return err
		}
	}
	return []query{
		{"summary", func() error {
			_, err := api.GetSummary.Call(ctx, r.client, api.None{})
			return err
		}},
		{"search by reference", search(api.ListOrdersRequest{Reference: reference(n)})},
		{"search by customer", search(api.ListOrdersRequest{CustomerID: customer(n)})},
		{"search by state", search(api.ListOrdersRequest{State: contract.StateCompleted})},
	}
}

// timeQueries gives each query's median time on a quiet stack, in milliseconds.
func (r *run) timeQueries(ctx context.Context) (map[string]float64, error) {
	const rounds = 25
	times := map[string][]time.Duration{}
	for round := range rounds {
		// The summary is cached for a moment, and it is a fresh one that is to be timed.
		if err := wait.For(ctx, 250*time.Millisecond); err != nil {
			return nil, err
		}
		for _, q := range r.queriesAbout(ctx, round*r.accepted/rounds) {
			began := time.Now()
			if err := q.ask(); err != nil {
				return nil, fmt.Errorf("%s: %w", q.name, err)
			}
			times[q.name] = append(times[q.name], time.Since(began))
		}
	}
	medians := map[string]float64{}
	for name, each := range times {
		medians[name] = summarise(each).P50
	}
	return medians, nil
}
