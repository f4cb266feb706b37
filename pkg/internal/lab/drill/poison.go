package drill

import (
	"github.com/jackc/pgx/v5"
	"github.com/rabbitmq/amqp091-go"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/internal/lab"
)

func poison(s *scene) {
	s.stock(plenty)
	// With no nudge, only the replay can heal the order.
	s.configure(contract.OrderService, "MILLRACE_NUDGE_AFTER=1h")
	db := get(pgx.Connect(s.ctx, s.DatabaseURL(string(contract.FulfilmentService))))
	defer db.Close(s.ctx)

	s.say("A mistaken constraint in the warehouse's database refuses one order's message, and someone\n" +
		"publishes garbage to the same queue. Ten more customers order behind them.")
	get(db.Exec(s.ctx, `ALTER TABLE fulfilments ADD CONSTRAINT no_teapots
		CHECK (record::text NOT LIKE '%Teapot%') NOT VALID`))
	basket := s.basket(visa)
	basket.Lines[0].Name = "Teapot"
	victim := s.place(basket)
	must(s.OnBroker(func(channel *amqp091.Channel) error {
		garbage := amqp091.Publishing{Body: []byte("<not json>")}
		return channel.Publish(bus.Exchange, contract.FulfilmentService.Queue(), false, false, garbage)
	}))
	s.complete(s.buy(10, visa))

	var letters []api.DeadLetter
	s.await("both are dead-lettered", func() bool {
		letters = get(lab.Ask(s.ctx, s.Rig, api.ListDeadLetters, api.ListDeadLettersRequest{})).DeadLetters
		return len(letters) >= 2
	})
	for _, letter := range letters {
		s.expect(letter.OrderID == victim[0] || letter.OrderID == "", "queues",
			"dead letter in %s, attempts %d: %s", letter.Queue, letter.Attempts, letter.Error)
	}
	order := s.follow(victim, func(o contract.Order) bool { return o.Stuck != nil })[0]
	stuck := get(lab.Ask(s.ctx, s.Rig, api.ListOrders, api.ListOrdersRequest{Stuck: true})).Orders
	s.expect(len(stuck) == 1 && stuck[0].OrderID == victim[0], "orders",
		"%d listed as stuck: %s", len(stuck), order.Stuck.Reason)

	s.say("An operator drops the constraint, replays the order's message, and discards the garbage.")
	get(db.Exec(s.ctx, `ALTER TABLE fulfilments DROP CONSTRAINT no_teapots`))
	for _, letter := range letters {
		action := api.DiscardDeadLetter
		if letter.OrderID == victim[0] {
			action = api.ReplayDeadLetter
		}
		get(lab.Ask(s.ctx, s.Rig, action, api.DeadLetterRequest{LetterID: letter.LetterID}))
	}
	s.complete(victim)
	s.follow(victim, func(o contract.Order) bool { return o.Stuck == nil })
	stuck = get(lab.Ask(s.ctx, s.Rig, api.ListOrders, api.ListOrdersRequest{Stuck: true})).Orders
	s.expect(len(stuck) == 0, "orders", "%d listed as stuck", len(stuck))
}
