package drill

import (
	"time"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

func providerDown(s *scene) {
	const closed, open = 0, 2
	gauge := func(name string) int { return s.metric(contract.PaymentService, name, authorizations) }
	breaker := func() int { return gauge("millrace_downstream_breaker_state") }
	s.stock(plenty)

	s.say("The provider answers 503 to everything, and 20 customers order.")
	s.setProvider(sandboxapi.Controls{Down: true})
	get(s.Provider.ResetStats(s.ctx))
	ids := s.buy(20, visa)
	s.await("the breaker is open, and earlier calls have ended", func() bool {
		return breaker() == open && gauge("millrace_downstream_in_flight") == 0
	})
	s.show("payment", "the breaker opened after %d requests", get(s.Provider.ResetStats(s.ctx)).Total())

	s.say("Calls stop. Now and then one goes out as a probe, and the pause grows.")
	var probes []sandboxapi.Call
	s.await("two probes have gone out", func() bool {
		probes = get(s.Provider.Stats(s.ctx)).Recent
		return len(probes) >= 2
	})
	// A breaker stays open for a second at least, so anything closer was no probe.
	pause := probes[1].At.Sub(probes[0].At)
	s.expect(len(probes) == 2 && pause >= time.Second, "provider",
		"%d requests, %s apart, while %d orders wait", len(probes), pause.Round(time.Millisecond), len(ids))
	held := s.stored(ids, contract.StateStockHeld)
	s.expect(held == len(ids), "database", "%d of %d STOCK_HELD: an outage is not a decline", held, len(ids))

	s.say("The provider comes back, and the next probe finds it.")
	s.setProvider(sandboxapi.Controls{})
	took := timed(func() { s.await("the breaker is closed", func() bool { return breaker() == closed }) })
	s.show("payment", "the breaker closed after %s", took)
	s.complete(ids)
}
