package fulfilment

import (
	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
)

// handle applies a message from the queue.
func handle(u *unit, in bus.Delivery, out *bus.Outbox) error {
	f, found := u.Get(idOf(in.OrderID))
	if !found {
		f = New(in.OrderID)
		f.Origin = in.Cause
	}
	f.Origin.OrderVersion = max(f.Origin.OrderVersion, in.OrderVersion)
	_, err := advance(u, out, f, in.Message, in.Cause)
	return err
}

// advance is the one way in which a fulfilment changes. On an error it has changed nothing.
func advance(u *unit, out *bus.Outbox, before Fulfilment, input contract.Message, origin contract.Origin) (Fulfilment, error) {
	now := pg.Now()
	f, messages, err := Decide(before, input, now)
	if err == nil {
		err = out.Send(f.OrderID, origin, messages...)
	}
	if err != nil {
		return before, err
	}
	if f.State != before.State || !f.ErasedAt.Equal(before.ErasedAt) {
		f.UpdatedAt = now
		u.Put(f.FulfilmentID, f)
	}
	return f, nil
}
