package order

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
	rules "github.com/millrace/millrace/services/internal/orderrules"
	"github.com/millrace/millrace/services/internal/records"
)

// need asks for a message's order, and for the key of any request that waits for it.
func (a *app) need(u *unit, in bus.Delivery) {
	u.orders.Need(in.OrderID)
	if request, found := a.waiting.find(in.OrderID); found {
		u.keys.Need(request.once.Key)
		u.waiting[in.OrderID] = request
	}
}

// handle applies a message from the queue.
func (a *app) handle(u *unit, in bus.Delivery, out *bus.Outbox) error {
	o, err := records.Apply(u.orders, in.OrderID, out, func(o rules.Order, found bool, out *bus.Outbox) (rules.Order, error) {
		return a.receive(o, found, in, out)
	})
	if err != nil {
		return err
	}
	return u.answerWaiting(o)
}

func (a *app) receive(o rules.Order, found bool, in bus.Delivery, out *bus.Outbox) (rules.Order, error) {
	if found {
		after, err := a.advance(o, in.Message, cause{id: in.Cause.CausationID, traceParent: in.Cause.TraceParent}, out)
		if errors.Is(err, rules.ErrMismatch) {
			err = bus.Permanent(err)
		}
		return after, err
	}
	switch in.Message.(type) {
	case contract.MessageDeadLettered, contract.DeadLetterCleared:
		return o, contract.ErrNoRule
	default: // another service holds something for an order that was never placed here
		return o, bus.Permanent(fmt.Errorf("there is no order %s", in.OrderID))
	}
}

// cause is what led to an input.
type cause struct {
	// id is the ID of the message or the request.
	id string
	// traceParent defaults to that of the request that placed the order.
	traceParent string
	// action is set if a person did it.
	action *contract.Action
}

// advance is the one way in which an order changes. It decides, sets the timers, and sends the commands,
// with events if the snapshot has changed. The caller saves the result. On an error it has sent nothing.
func (a *app) advance(before rules.Order, input contract.Message, why cause, out *bus.Outbox) (rules.Order, error) {
	now := pg.Now()
	o, messages, err := rules.Decide(before, input, now)
	if err != nil {
		return before, err
	}
	o = a.limits.Schedule(before, o, input, now)
	o.Stuck = a.limits.Stuck(o, now)

	// An action gets a version even if nothing changed, so that the timeline records it.
	if why.action != nil || o.State != before.State || !reflect.DeepEqual(o.Progress, before.Progress) {
		o.UpdatedAt = now
		var events []contract.Message
		for i, event := range rules.EventsFor(before.Order, o.Order) {
			o.Version++
			if event.Order = o.Detailed(); i == 0 {
				event.Action = why.action
			}
			events = append(events, event)
		}
		messages = append(events, messages...)
	}
	origin := contract.Origin{
		OrderVersion: o.Version, CorrelationID: o.CorrelationID,
		CausationID: why.id, TraceParent: cmp.Or(why.traceParent, o.TraceParent),
	}
	if err := out.Send(o.OrderID, origin, messages...); err != nil {
		return before, err
	}
	return o, nil
}

// afterCommit wakes the requests that wait for the order, and logs its outcome.
func (a *app) afterCommit(before, o rules.Order) {
	a.watcher.Publish(o.OrderID, o)
	if o.Stuck != nil && before.Stuck == nil {
		a.log.Warn("an order is stuck",
			"order_id", o.OrderID, "correlation_id", o.CorrelationID, "reason", o.Stuck.Reason)
	}
	if o.State != before.State && (o.State == contract.StateConfirmed || o.State.Finished()) {
		a.log.Info("an order changed state",
			"order_id", o.OrderID, "correlation_id", o.CorrelationID, "state", o.State, "reason", o.Reason)
	}
}
