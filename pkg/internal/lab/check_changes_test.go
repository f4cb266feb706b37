package lab

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

// plant is something done to the day of parts, whose two mugs are worth 1033 each, and the harms that must be found.
type plant struct {
	harms []Harm
	steps []func(*day)
}

func finds(harms ...Harm) func(...func(*day)) plant {
	return func(steps ...func(*day)) plant { return plant{harms, steps} }
}

func assertFound(t *testing.T, plants map[string]plant) {
	t.Helper()
	for name, p := range plants {
		d := dayOfParts()
		for _, step := range p.steps {
			step(d)
		}
		assert.Equal(t, p.harms, d.harms(), "%s: %v", name, Check(d.Record, d.Books))
	}
}

func buyer(change func(*Purchase)) func(*day) { return func(d *day) { d.amend("paid", change) } }

func giftCard(amount contract.Minor) func(*day) {
	return buyer(func(p *Purchase) { p.ExternalPayments = []contract.ExternalPayment{{AmountMinor: amount}} })
}

func charged(amount contract.Minor) func(*day) { return func(d *day) { d.charge(amount) } }

func refunded(amount contract.Minor) func(*day) {
	return func(d *day) {
		d.paid.Payment.RefundedMinor = amount
		d.Ledger.Enter("paid", sandboxapi.Intent{Refunded: int64(amount)})
	}
}

func owes(amount contract.Minor) func(*day) {
	return func(d *day) { d.paid.Payment.ExternalOwedMinor = amount }
}

func listed(d *day) { d.paid.Stuck = &contract.Stuck{} }

func shows(atDefault, inNorth int64) func(*day) { return func(d *day) { d.show(atDefault, inNorth) } }

func disputed(state contract.DisputeState) func(*day) {
	return func(d *day) {
		d.amend("paid", func(p *Purchase) { p.dispute = state })
		d.paid.Disputes = []contract.Dispute{{State: state}}
		d.Ledger.Enter("paid", sandboxapi.Intent{Disputed: 2066})
	}
}

var (
	oneComesBack = buyer(func(p *Purchase) { p.returns = append(p.returns, receipt{refunded: byLine{"1": 1}}) })
	bothByLine   = buyer(func(p *Purchase) { p.refunds = []api.NewRefund{{Lines: []contract.LineQty{{LineID: "1", Qty: 2}}}} })
)

func TestTheCheckReckonsExternalMoneyReturnsAndDisputes(t *testing.T) {
	settled := buyer(func(p *Purchase) { p.settled = 934 })
	assertFound(t, map[string]plant{
		"a gift card is spent first":       finds()(giftCard(1200), charged(866)),
		"the card pays it again":           finds(WrongMoney)(giftCard(1200)),
		"a small remainder is waived":      finds()(giftCard(2050), charged(0)),
		"a transfer's rest is owed":        finds()(giftCard(3000), charged(0), owes(934), listed),
		"it has been settled":              finds()(giftCard(3000), charged(0), settled),
		"it is kept":                       finds(WrongMoney)(giftCard(3000), charged(0)),
		"it is owed, and not listed":       finds(Unfinished)(giftCard(3000), charged(0), owes(934)),
		"a gift card is refunded last":     finds()(giftCard(1200), charged(866), oneComesBack, refunded(866), owes(167), listed),
		"it is refunded first":             finds(WrongMoney, WrongMoney)(giftCard(1200), charged(866), oneComesBack, owes(1033), listed),
		"a return is never refunded":       finds(WrongMoney)(oneComesBack),
		"a unit is refunded once":          finds()(bothByLine, oneComesBack, refunded(2066)),
		"a dispute holds up the refund":    finds()(disputed(contract.DisputeOpen), listed, oneComesBack),
		"a lost dispute is refunded again": finds(WrongMoney)(disputed(contract.DisputeLost), oneComesBack, refunded(1033)),
		"an open dispute is not listed":    finds(Unfinished)(disputed(contract.DisputeOpen)),
		"a dispute is not shown":           finds(WrongMoney)(disputed(contract.DisputeLost), func(d *day) { d.paid.Disputes = nil }),
	})
}

func TestTheCheckKnowsEditsPausesAndDeliveries(t *testing.T) {
	earlier, later := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	edited := func(e edit) func(*day) { return buyer(func(p *Purchase) { p.edits = []edit{e} }) }
	paused := func(from, until time.Time) func(*day) {
		return buyer(func(p *Purchase) { p.pauses = []pause{{from, until}} })
	}
	packedFromEdit := func(d *day) {
		for id, end := range d.endings["paid"] {
			end.note = "new"
			d.endings["paid"][id] = end
		}
	}
	restocked := buyer(func(p *Purchase) {
		p.returns = []receipt{{restocked: []contract.Item{{SKU: "MUG", Qty: 1}}, location: north}}
	})
	delivered := func(d *day) { d.delivered[mugs] = 2 }
	oneRemoved := edited(edit{remove: byLine{"1": 1}, applied: true})
	assertFound(t, map[string]plant{
		"packed from an edit":          finds()(edited(edit{note: "new", applied: true, seenAt: earlier}), packedFromEdit),
		"packed before an edit":        finds()(edited(edit{note: "new", applied: true, seenAt: later})),
		"packed from a stale version":  finds(WrongOutcome, WrongOutcome)(edited(edit{note: "new", applied: true, seenAt: earlier})),
		"packed from a refused edit":   finds(WrongOutcome, WrongOutcome)(edited(edit{note: "new"}), packedFromEdit),
		"a removed unit was picked":    finds(WrongOutcome)(oneRemoved),
		"a removed unit stayed":        finds()(oneRemoved, func(d *day) { d.ship("ful_2", north, 1, "") }, shows(0, 4)),
		"shipped after a pause":        finds()(paused(earlier, earlier)),
		"shipped during a pause":       finds(WrongOutcome, WrongOutcome)(paused(earlier, later)),
		"restocked where it came in":   finds()(restocked, shows(0, 4)),
		"restocked where it came from": finds(WrongStock, WrongStock)(restocked, shows(1, 3)),
		"a delivery is on the shelf":   finds()(delivered, shows(2, 3)),
		"a delivery is lost":           finds(WrongStock)(delivered),
		"units are still waited for":   finds(WrongStock)(func(d *day) { d.Stock[0].Backordered = 1 }),
	})
}

func TestTheCheckAllowsForACancelThatRacedAnEdit(t *testing.T) {
	oneRemoved := buyer(func(p *Purchase) {
		p.edits = []edit{{note: "new", remove: byLine{"1": 1}, applied: true, seenAt: time.Now()}}
	})
	bothCancelled := func(noteRead string, missing bool) func(*day) {
		return func(d *day) {
			d.endings["paid"]["ful_2"] = ending{location: north, withheld: byLine{"1": 2}, note: noteRead, missing: missing}
			d.paid.Shipments, d.paid.Lines[0].LineProgress = d.paid.Shipments[:1], contract.LineProgress{ShippedQty: 1, CancelledQty: 2}
			d.charge(1033)
		}
	}
	cancelledAgain := func(d *day) { d.endings["paid"]["ful_3"] = ending{location: north, withheld: byLine{"1": 1}} }
	assertFound(t, map[string]plant{
		"one edit excuses two cancels":        finds(WrongOutcome)(oneRemoved, bothCancelled("", false), cancelledAgain, shows(0, 5)),
		"cancelled as it was before the edit": finds()(oneRemoved, bothCancelled("", false), shows(0, 5)),
		"the edit left its unit in":           finds(WrongOutcome)(oneRemoved, bothCancelled("new", false), shows(0, 5)),
		"a removed unit was reported missing": finds(WrongOutcome)(oneRemoved, bothCancelled("", true), shows(0, 3)),
	})
}
