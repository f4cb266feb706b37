package drill

import (
	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/internal/lab"
)

func brokerDown(s *scene) {
	s.stock(plenty)
	lag := func() float64 { return get(lab.Ask(s.ctx, s.Rig, api.GetSummary, api.None{})).OutboxLagSeconds }

	s.say("RabbitMQ gets kill -9, and customers keep ordering.")
	must(s.Crash(devstack.RabbitMQ))
	var ids orders
	var before float64
	for range 3 {
		ids = append(ids, s.buy(10, visa)...)
		var now float64
		s.await("the outbox lag grows", func() bool {
			now = lag()
			return now > before+1
		})
		pending := s.stored(ids, contract.StatePending)
		s.expect(pending == len(ids), "database", "%d answered 202, %d PENDING; %d outbox rows, lag %.1f s",
			len(ids), pending, s.unsent(), now)
		before = now
	}

	s.say("RabbitMQ starts again. Nothing else is restarted.")
	must(s.Revive(s.ctx, devstack.RabbitMQ))
	s.complete(ids)
	s.await("the outbox has drained", func() bool { return s.unsent() == 0 })
	s.show("database", "%d outbox rows, lag %.1f s", s.unsent(), lag())
}
