package order

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
)

// cause is what led to an input.
type cause struct {
	// id is the message's or the request's.
	id string
	// traceParent defaults to the checkout's own.
	traceParent string
	// action is set if a person did it.
	action *contract.Action
}

// advance is the one way in which an order changes: decide, set the timers, and
// tell the world if there is something to see. On an error it has changed nothing.
func (c config) advance(u *unit, out *bus.Outbox, before Order, input contract.Message, why cause) (Order, error) {
	now := pg.Now()
	o, messages, err := Decide(before, input, now)
	if err != nil {
		return before, err
	}
	o.Timers = c.schedule(before, o, input, now)
	o.Stuck = c.stuck(o, now)

	// An action gets a version even if nothing changed, so that the timeline records it.
	if why.action != nil || !reflect.DeepEqual(o.Progress, before.Progress) {
		o.Version, o.UpdatedAt = o.Version+1, now
		event := eventFor(before.Order, o.Order)
		event.Action = why.action
		messages = append([]contract.Message{event}, messages...)
	}
	origin := contract.Origin{
		OrderVersion: o.Version, CorrelationID: o.CorrelationID,
		CausationID: why.id, TraceParent: cmp.Or(why.traceParent, o.TraceParent),
	}
	if err := out.Send(o.OrderID, origin, messages...); err != nil {
		return before, err
	}
	u.orders.Put(o.OrderID, o)
	return o, nil
}

// announce follows a commit: it wakes those who wait for the order, and logs its outcome.
func (d *desk) announce(before, o Order) {
	d.watcher.Publish(o.OrderID, o)
	if o.Stuck != nil && before.Stuck == nil {
		d.log.Warn("an order is stuck",
			"order_id", o.OrderID, "correlation_id", o.CorrelationID, "reason", o.Stuck.Reason)
	}
	if o.State != before.State && (o.State == contract.StateConfirmed || o.State.Finished()) {
		d.log.Info("an order changed state",
			"order_id", o.OrderID, "correlation_id", o.CorrelationID, "state", o.State, "reason", o.Reason)
	}
}

// handle applies a message from the queue.
func (d *desk) handle(u *unit, in bus.Delivery, out *bus.Outbox) error {
	o, found := u.orders.Get(in.OrderID)
	if !found {
		switch in.Message.(type) {
		case contract.MessageDeadLettered, contract.DeadLetterCleared:
			return contract.ErrNoRule
		}
		// Another service holds something for an order that was never placed here.
		return bus.Permanent(fmt.Errorf("there is no order %s", in.OrderID))
	}
	_, err := d.advance(u, out, o, in.Message, cause{id: in.Cause.CausationID, traceParent: in.Cause.TraceParent})
	return err
}
