package drill

import (
	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/internal/lab"
)

func compensation(s *scene) {
	s.stock(1)

	s.say("A customer buys the only unit. It is set aside, and the money is held on the card.")
	ids := s.buy(1, visa)
	fulfilments := s.atWarehouse(ids)
	shelf, account := s.shelf(), s.account(ids)
	s.expect(shelf.Committed == 1, "stock", "%s", lab.DescribeStock(shelf))
	s.expect(account.Held == price, "provider", "%s", account)

	s.say("The warehouse accepts the order, and then finds that it cannot ship it. Each step is undone.")
	must(s.Work(s.ctx, api.ActionAccept, fulfilments...))
	must(s.Work(s.ctx, api.ActionCancel, fulfilments...))
	order := s.follow(ids, finished)[0]
	s.Settle(s.ctx)
	shelf, account = s.shelf(), s.account(ids)
	s.expect(order.Reason == contract.ReasonWarehouseCancelled, "orders", "%s", lab.Outcome(order))
	s.expect(shelf.Available == 1, "stock", "%s", lab.DescribeStock(shelf))
	s.expect(account.Charges == 0, "provider", "%s", account)

	s.say("So the next customer can have that unit.")
	s.complete(s.buy(1, visa))
}
