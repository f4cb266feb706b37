package lab

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

// Check holds the books of a quiet system to the clients' record.
func Check(record *Record, books Books) []Breach {
	c := checker{Record: record, wanted: record.wanted(), supply: record.supply()}
	unseen := make(map[contract.OrderID]bool, len(record.Purchases))
	for id := range record.Purchases {
		unseen[id] = true
	}
	for _, stored := range books.Orders {
		id := stored.Order.OrderID
		if !unseen[id] {
			c.breach(Invented, string(id), "no client was told of it, and yet it exists, with the reference %q",
				stored.Order.Reference)
			continue
		}
		delete(unseen, id)
		c.checkOutcome(stored, books.Ledger[id])
		c.checkUnits(stored.Order, books.Ledger[id])
		c.checkChanges(id)
		c.checkMoney(stored.Order, books.Ledger[id])
	}
	for id := range unseen {
		c.breach(Lost, string(id), "it was answered 202, and does not exist")
	}
	c.checkKeys()
	for id, account := range books.Ledger {
		if _, known := record.Purchases[id]; !known && account.Charges > 0 {
			c.breach(WrongMoney, string(id), "nobody placed it, and the provider has %s", account)
		}
	}
	c.checkStock(books.Stock)
	if books.DeadLetters > 0 {
		c.breach(DeadLettered, "queues", "%d dead letters", books.DeadLetters)
	}
	slices.SortFunc(c.breaches, func(a, b Breach) int { return cmp.Compare(a.String(), b.String()) })
	return c.breaches
}

type checker struct {
	*Record
	wanted, supply map[contract.SKUKey]int64
	breaches       []Breach
}

func (c *checker) breach(harm Harm, subject, format string, args ...any) {
	c.breaches = append(c.breaches, Breach{harm, subject, fmt.Sprintf(format, args...)})
}

// checkKeys finds a key that was answered with two orders.
func (c *checker) checkKeys() {
	used := make(map[string]bool, len(c.Purchases))
	for _, purchase := range c.Purchases {
		if used[purchase.Reference] {
			c.breach(Invented, purchase.Reference, "one Idempotency-Key made two orders")
		}
		used[purchase.Reference] = true
	}
}

func sameGoods(a, b contract.Line) bool {
	return a.Item == b.Item && a.UnitPriceMinor == b.UnitPriceMinor && a.Name == b.Name &&
		a.TaxMinor == b.TaxMinor && a.DiscountMinor == b.DiscountMinor && a.NeedsShipping() == b.NeedsShipping()
}

// checkOutcome also asks that a bad ending had a cause: an outage is no reason to decline a card.
func (c *checker) checkOutcome(stored api.OrderRecord, account Account) {
	o := stored.Order
	id, bought := string(o.OrderID), c.Purchases[o.OrderID]
	card, unpaid := bought.lastCard(), o.State == contract.StatePaymentFailed
	shipping := c.Shipping(o.OrderID)
	shipped := shipping.Shipments > 0
	mayDecline := card == sandboxapi.CardDeclined || card == sandboxapi.CardChallenged
	stoppedByWithdrawal := account.Withdrawn && o.Reason == contract.ReasonAuthorizationWithdrawn
	mayGoUnpaid := account.Withdrawn || card == sandboxapi.CardCaptureFails
	switch {
	case o.Reference != bought.Reference || o.TotalMinor != bought.Total() || !slices.EqualFunc(o.Lines, bought.Lines, sameGoods):
		c.breach(Lost, id, "what is stored is not what was ordered")
	case len(stored.Awaiting) > 0:
		c.breach(Unfinished, id, "it is %s, and still awaits an answer to %v", o.State, stored.Awaiting)
	case !o.State.Finished() && !unpaid:
		c.breach(Unfinished, id, "it is %s, and nothing will move it on", o.State)
	case unpaid && o.Stuck == nil:
		c.breach(Unfinished, id, "its payment failed, and it is not listed as stuck")
	case len(bought.goods()) > 0 && shipped == o.State.Abandoned(): // exactly one of the two must hold
		c.breach(WrongOutcome, id, "it is %s; shipped by the warehouse: %t", o.State, shipped)
	case o.State == contract.StateCancelled && !bought.Cancelled && !stoppedByWithdrawal,
		o.Reason == contract.ReasonWarehouseCancelled && len(shipping.withheld) == 0:
		c.breach(WrongOutcome, id, "it is %s, which nobody asked for", Outcome(o))
	case o.Reason == contract.ReasonPaymentDeclined && !mayDecline, unpaid && !mayGoUnpaid:
		c.breach(WrongOutcome, id, "it is %s, though %s is a good card", Outcome(o), card)
	case o.Reason == contract.ReasonOutOfStock && !slices.ContainsFunc(o.Lines, c.scarce):
		c.breach(WrongOutcome, id, "it is %s, though there was enough for every buyer", Outcome(o))
	}
}

func (c *checker) scarce(line contract.Line) bool {
	supply, counted := c.supply[line.SKU.Key()]
	return counted && c.wanted[line.SKU.Key()] > supply+c.backorderLimits[line.SKU.Key()]
}

// checkUnits accounts for every unit of an order that has shipped: it left once, or somebody stopped it.
func (c *checker) checkUnits(o contract.Order, account Account) {
	id, bought, shipping := string(o.OrderID), c.Purchases[o.OrderID], c.Shipping(o.OrderID)
	if shipping.Shipments == 0 {
		return
	}
	if len(o.Shipments) != shipping.Shipments {
		c.breach(WrongOutcome, id, "it shows %d shipments, and %d left", len(o.Shipments), shipping.Shipments)
	}
	stopped, goods := bought.Cancelled || bought.tooLate || account.Withdrawn, bought.goods()
	shipping.withheld.add(bought.removed())
	countedTwice := c.removedAndCancelled(o.OrderID)
	for _, line := range contract.WithLineIDs(o.Lines) {
		ordered, shipped, withheld := goods[line.LineID], shipping.shipped[line.LineID], shipping.withheld[line.LineID]
		switch {
		case shipped+withheld-countedTwice[line.LineID] > ordered, shipped+withheld < ordered && !stopped:
			c.breach(WrongOutcome, id, "line %s has %d units, of which %d shipped and %d were cancelled or removed",
				line.LineID, ordered, shipped, withheld)
		case line.ShippedQty != shipped || line.CancelledQty != ordered-shipped:
			c.breach(WrongOutcome, id, "line %s shows %d shipped and %d cancelled, and %d of %d left",
				line.LineID, line.ShippedQty, line.CancelledQty, shipped, ordered)
		}
	}
}

// removedAndCancelled is the most units that both an edit and the warehouse can have stopped. An edit of
// several parts pauses them first, and the warehouse may cancel one that still has the units meanwhile.
func (c *checker) removedAndCancelled(id contract.OrderID) byLine {
	units := byLine{}
	for _, e := range c.Purchases[id].edits {
		cancelled := byLine{}
		for _, end := range c.endings[id] {
			if plainCancel := len(end.shipped) == 0 && !end.missing; e.applied && plainCancel && end.note != e.note {
				cancelled.add(end.withheld)
			}
		}
		for line, qty := range e.remove {
			units[line] += min(qty, cancelled[line])
		}
	}
	return units
}

// checkChanges holds each parcel to what the buyer was told of edits and pauses.
func (c *checker) checkChanges(id contract.OrderID) {
	bought := c.Purchases[id]
	for fulfilment, end := range c.endings[id] {
		if len(end.shipped) == 0 {
			continue
		}
		for _, p := range bought.pauses {
			if end.sentAt.After(p.from) && end.answeredAt.Before(p.until) {
				c.breach(WrongOutcome, string(id), "%s shipped while the order was paused", fulfilment)
			}
		}
		note := bought.Note // as the buyer knew it when the parcel was sent
		for _, e := range bought.edits {
			if e.applied && (e.seenAt.Before(end.sentAt) || end.note == e.note) {
				note = e.note
			}
		}
		if end.note != note {
			c.breach(WrongOutcome, string(id), "%s was packed from another version of the order than its buyer was shown", fulfilment)
		}
	}
}
