package drill

import (
	"fmt"
	"time"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

func bulkhead(s *scene) {
	const places = 8
	s.stock(plenty)
	s.configure(contract.PaymentService, fmt.Sprint("MILLRACE_PROVIDER_CONCURRENCY=", places),
		"MILLRACE_PROVIDER_TIMEOUT=10m")
	inFlight := func(lane string) int {
		return s.metric(contract.PaymentService, "millrace_downstream_in_flight", lane)
	}
	pace := func(ids orders) {
		var times []time.Duration
		var shipped []contract.Order
		for _, id := range ids {
			times = append(times, timed(func() { shipped = append(shipped, s.ship(orders{id})...) }))
		}
		n := len(inState(shipped, contract.StateCompleted))
		s.expect(n == len(ids), "orders", "%d of %d captured, from shipment to COMPLETED: median %s",
			n, len(ids), median(times))
	}

	s.say("Authorisations and captures have a bulkhead each, here of %d places. First, captures on a good day.", places)
	early := s.buy(20, visa)
	s.atWarehouse(early)
	pace(early[:10])

	s.say("Now every authorisation hangs, and 30 customers order: enough to take any places that were shared.")
	s.setProvider(sandboxapi.Controls{Faults: []sandboxapi.Fault{
		{Kind: sandboxapi.Hang, Operations: []sandboxapi.Operation{sandboxapi.Create, sandboxapi.Confirm}},
	}})
	late := s.buy(30, visa)
	s.await("the bulkhead is full", func() bool {
		return s.stored(late, contract.StateStockHeld) == len(late) && get(s.Provider.Stats(s.ctx)).InFlight >= places
	})
	s.show("payment", "places taken: %d for authorisations, %d for captures",
		inFlight(authorizations), inFlight(settlements))
	pace(early[10:])
	hanging, waiting := get(s.Provider.Stats(s.ctx)).InFlight, s.stored(late, contract.StateStockHeld)
	s.expect(hanging == places && waiting == len(late), "provider",
		"%d requests hung all the while, and %d orders waited", hanging, waiting)

	s.say("The provider recovers.")
	s.setProvider(sandboxapi.Controls{})
	s.complete(late)
}
