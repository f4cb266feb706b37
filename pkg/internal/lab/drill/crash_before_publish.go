package drill

import (
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/internal/lab"
	"github.com/millrace/millrace/pkg/internal/lab/naive"
)

func crashBeforePublish(s *scene) {
	s.stock(plenty)
	// With no nudge, only the outbox can save the order.
	s.configure(contract.OrderService, "MILLRACE_NUDGE_AFTER=1h")
	shop := s.startNaiveShop(naive.Config{})
	defer shop.Kill()
	link, order := s.Links[devstack.RabbitMQ], string(contract.OrderService)

	s.say("The way to the broker is cut, to hold each shop between its commit and its publish.\n" +
		"A customer orders from each, and both processes get kill -9.")
	link.Cut()
	ids := s.buy(1, visa)
	sold := get(shop.checkout(s.basket(visa)))
	charges := shop.charges()
	must(s.Crash(order))
	shop.Kill()
	s.show("naive", "%s, and the order is %s; its message was only in memory", sold.status, shop.state(sold))
	pending, unsent := s.stored(ids, contract.StatePending), s.unsent()
	s.expect(pending == 1 && unsent > 0, "database",
		"Millrace committed together: PENDING orders %d, outbox rows %d", pending, unsent)

	s.say("The way is mended, and both start again.")
	must(link.Mend(s.ctx))
	must(s.Revive(s.ctx, order))
	shop.revive()
	s.complete(ids)

	s.say("The naive shop works again too, but not for the customer who had paid.")
	next := get(shop.checkout(s.basket(visa)))
	s.await("the naive shop completes a later order", func() bool {
		return shop.state(next) == contract.StateCompleted
	})
	shop.charges() // or the check would take the later order's for Millrace's
	s.show("naive", "a later order is %s; the first is %s, with %d messages queued",
		shop.state(next), shop.state(sold), get(s.Queued(naive.Queue)))
	s.show("provider", "for the first: %s", charges)
	shop.judge(sold, charges, lab.Unfinished)
}
