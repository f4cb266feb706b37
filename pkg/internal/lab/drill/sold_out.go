package drill

import (
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/internal/lab"
)

func soldOut(s *scene) {
	const units, buyers = 5, 200
	s.stock(units)

	s.say("%d buyers order at the same moment, and there are %d units.", buyers, units)
	ids := s.buy(buyers, visa)
	found := s.follow(ids, decided)
	winners, losers := inState(found, contract.StateConfirmed), inState(found, contract.StateRejected)
	s.expect(len(winners) == units && len(losers) == buyers-units, "orders",
		"%d CONFIRMED, %d REJECTED", len(winners), len(losers))
	s.atWarehouse(winners)
	shelf, account := s.shelf(), s.account(losers)
	s.expect(shelf.Committed == units && shelf.Available == 0, "stock", "%s", lab.DescribeStock(shelf))
	s.expect(account == lab.Account{}, "provider", "for those who came too late: %s", account)

	s.say("The warehouse ships.")
	s.complete(winners)
}
