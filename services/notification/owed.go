package notification

import (
	"slices"
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// pathTo lists the once-only events, after OrderPlaced, that every order in a state has had.
var pathTo = map[contract.OrderState][]contract.Type{
	contract.StateConfirmed:     {contract.OrderConfirmed},
	contract.StateCancelling:    {contract.OrderConfirmed},
	contract.StateShipped:       {contract.OrderConfirmed, contract.OrderShipped},
	contract.StatePaymentFailed: {contract.OrderConfirmed, contract.OrderShipped},
	contract.StateCompleted:     {contract.OrderConfirmed, contract.OrderShipped, contract.OrderCompleted},
	contract.StateRejected:      {contract.OrderRejected},
	contract.StateExpired:       {contract.OrderExpired},
	contract.StateCancelled:     {contract.OrderCancelled},
}

var refundEvents = map[contract.RefundState]contract.Type{
	contract.RefundStateSucceeded: contract.OrderRefunded,
	contract.RefundStateFailed:    contract.OrderRefundFailed,
}

// history is the events that a snapshot proves.
func history(o contract.Order) []contract.OrderEvent {
	events := []contract.OrderEvent{{Kind: contract.OrderPlaced, Order: o}}
	for _, kind := range pathTo[o.State] {
		events = append(events, contract.OrderEvent{Kind: kind, Order: o})
	}
	for _, refund := range o.Refunds {
		if kind, ended := refundEvents[refund.State]; ended {
			events = append(events, contract.OrderEvent{Kind: kind, Order: o, RefundID: refund.RefundID})
		}
	}
	return events
}

// outline stands in for an order that has not been fetched. It errs towards
// owing: whenever the order lacks a delivery, so does its outline.
func outline(change api.OrderChange) contract.Order {
	o := contract.Order{OrderID: change.OrderID, CreatedAt: change.UpdatedAt}
	o.State = change.State
	if change.HasEmail {
		o.Email = "unknown"
	}
	if change.HasRefunds {
		o.Refunds = []contract.Refund{{State: contract.RefundStateSucceeded}, {State: contract.RefundStateFailed}}
	}
	return o
}

// listener is a destination, as the catch-up sees it.
type listener struct {
	to     destination
	events []contract.Type
	// since is how far back its log is whole. Of an order placed earlier, a
	// missing delivery may have been pruned, or never wanted.
	since time.Time
}

func (l listener) wants(event contract.OrderEvent) (_ occasion, wanted bool) {
	switch {
	case event.Order.CreatedAt.Before(l.since):
		return "", false
	case l.to == byMail:
		return mailOccasion(event)
	default:
		return orderOccasion(event), slices.Contains(l.events, event.Kind)
	}
}

// slot is a delivery's place in the log.
type slot struct {
	order    contract.OrderID
	to       destination
	occasion occasion
}

// missingSlots lists the deliveries that an event should have led to, and that the log lacks.
func missingSlots(event contract.OrderEvent, listeners []listener, logged map[slot]bool) (slots []slot) {
	for _, l := range listeners {
		occasion, wanted := l.wants(event)
		if s := (slot{event.Order.OrderID, l.to, occasion}); wanted && !logged[s] {
			slots = append(slots, s)
		}
	}
	return slots
}

// ordersWithGaps lists the orders for which the log may lack a delivery.
func ordersWithGaps(changes []api.OrderChange, listeners []listener, logged map[slot]bool) (ids []contract.OrderID) {
	hasGap := func(e contract.OrderEvent) bool { return missingSlots(e, listeners, logged) != nil }
	for _, change := range changes {
		if slices.ContainsFunc(history(outline(change)), hasGap) {
			ids = append(ids, change.OrderID)
		}
	}
	return ids
}
