package drill

import (
	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

func duplicates(s *scene) {
	s.stock(plenty)
	mail := s.catchMail()
	defer mail.Close()
	dropped := func() (n int) {
		for _, service := range contract.Consumers() {
			n += s.metric(service, "millrace_messages_total", "duplicate")
			// A service that has no use for a message skips both it and its copy.
			n += s.metric(service, "millrace_messages_total", "skipped") / 2
		}
		return n
	}
	// A service binds the queues when it first publishes, which would undo the meddling.
	s.ship(s.buy(1, visa))
	s.Settle(s.ctx)
	before := dropped()

	s.say("A meddler takes every message from the exchange, copies it, shuffles, and passes both on.\n" +
		"20 orders ship, of which 5 are refunded; 5 more are declined, and 5 cancelled.")
	m, stopMeddling := s.startMeddler()
	var baskets []api.NewOrder
	for range 20 {
		baskets = append(baskets, mail.watch(s.basket(visa)))
	}
	shipped, declined, cancelled := s.place(baskets...), s.buy(5, sandboxapi.CardDeclined), s.buy(5, visa)
	for _, id := range cancelled {
		must(s.Cancel(s.ctx, id))
	}
	s.complete(shipped)
	refunded := shipped[:5]
	for _, id := range refunded {
		must(s.Refund(s.ctx, id, string(id), api.NewRefund{
			AmountMinor: price / 2, Restock: []contract.Item{{SKU: s.sku, Qty: 1}},
		}))
	}
	s.expectAll(s.follow(declined, finished), contract.StateRejected)
	s.expectAll(s.follow(cancelled, finished), contract.StateCancelled)
	s.Settle(s.ctx)
	stopMeddling()

	s.expect(m.late > 0, "meddler", "%d messages became %d, and %d of those were overtaken",
		m.messages, 2*m.messages, m.late)
	s.await("the inboxes have seen every copy", func() bool { return dropped()-before >= m.messages })
	s.show("inboxes", "%d copies were dropped", dropped()-before)
	due := 2*len(shipped) + len(refunded)
	s.awaitMail(mail, due)
	mails := mail.count()
	s.expect(mails == due, "mail", "%d mails, for %d confirmations, %d parcels and %d refunds",
		mails, len(shipped), len(shipped), len(refunded))
}
