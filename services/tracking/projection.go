package tracking

import (
	"context"

	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
)

// entry is one order within a transaction: what is stored, and what is to be.
type entry struct {
	// version is that of the newest snapshot, or 0 if there is none.
	version int
	erased  bool

	// snapshot is to be stored. Without one, remove deletes the stored one.
	snapshot *contract.Order
	remove   bool
	// arrived is envelopes for the timeline, as they came.
	arrived [][]byte

	// stored is loaded only if a step may erase the order, and is rewritten if one does.
	stored  *storedOrder
	erasing bool
}

// storedOrder is all that is stored of an order.
type storedOrder struct {
	record []byte
	rows   []timelineRow
}

// offer takes a snapshot if it is the newest, so duplicates and order do not matter.
func (e *entry) offer(o contract.Order) {
	if o.Version > e.version {
		e.replace(o)
	}
}

// replace takes a snapshot whatever its version. One of an erased order erases
// the timeline too, in case the command is late.
func (e *entry) replace(o contract.Order) {
	e.version, e.snapshot = o.Version, &o
	if !o.ErasedAt.IsZero() {
		e.erase()
	}
}

func (e *entry) erase() { e.erased, e.erasing = true, true }

func need(u *unit, in bus.Delivery) {
	switch m := in.Message.(type) {
	case contract.OrderEvent:
		u.needFor(m.Order)
	case contract.ErasePersonalData:
		u.need(in.OrderID).stored = &storedOrder{}
	default:
		u.need(in.OrderID)
	}
}

func (t *tracker) handle(u *unit, in bus.Delivery, out *bus.Outbox) error {
	e := u.entries[in.OrderID]
	e.arrived = append(e.arrived, in.Raw)
	switch m := in.Message.(type) {
	case contract.OrderEvent:
		e.offer(m.Order)
		t.follower.NoteEvent(in.OccurredAt)
	case contract.ErasePersonalData:
		e.erase()
		return out.Send(in.OrderID, in.Cause, contract.PersonalDataErased{Service: contract.TrackingService})
	}
	return nil
}

// adopt offers snapshots that came straight from the order service.
func (t *tracker) adopt(ctx context.Context, orders ...contract.Order) error {
	return t.group.Do(ctx, func(u *unit) { u.needFor(orders...) }, func(u *unit, _ *bus.Outbox) error {
		for _, o := range orders {
			u.entries[o.OrderID].offer(o)
		}
		return nil
	})
}
