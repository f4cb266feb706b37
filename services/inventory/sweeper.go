package inventory

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
)

// sweepBatch leaves room for checkouts in each transaction, when a whole sale expires at once.
const sweepBatch = 250

// sweep ends the holds whose time is up. Every replica sweeps: the rules see
// each hold again under its lock, so only one of them gives the units back.
func (s *stockroom) sweep(ctx context.Context) error {
	for {
		due, err := s.readExpired(ctx, sweepBatch)
		if err != nil {
			return err
		}
		var steps errgroup.Group // a step each, so that a hold that cannot be read delays no other
		for _, id := range due {
			steps.Go(func() error { return s.expire(ctx, id) })
		}
		if err := steps.Wait(); err != nil || len(due) < sweepBatch {
			return err
		}
	}
}

func (s *stockroom) expire(ctx context.Context, id contract.OrderID) error {
	return s.group.Do(ctx, func(u *unit) { u.need(id, Expire{}) }, func(u *unit, out *bus.Outbox) error {
		r, _ := u.reservations.Get(id)
		if r.State != api.ReservationHeld {
			return nil
		}
		return s.advance(u, out, id, Expire{}, r.Origin)
	})
}
