package bus

import (
	"errors"
	"fmt"
	"math"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill-amqp/v3/pkg/amqp"
	"github.com/rabbitmq/amqp091-go"

	"github.com/millrace/millrace/pkg/contract"
)

const (
	// Exchange routes to the queue that a routing key names.
	Exchange = "millrace"
	// UnroutableQueue gets what Exchange has no queue for, which the broker
	// would otherwise confirm and drop.
	UnroutableQueue    = "millrace.unroutable.dlq"
	unroutableExchange = "millrace.unroutable"

	// deliveryLimit is the broker's backstop for a message that kills its consumer.
	deliveryLimit = 40
)

// DeclareTopology makes every service's queues, so that one that has never
// started loses nothing. It is safe to repeat.
func DeclareTopology(ch *amqp091.Channel) error {
	// Looking at a dead letter counts as a delivery. RabbitMQ 4 spells "no
	// limit" -1, which 3.10 reads as a limit; this suits both.
	keepForEver := amqp091.Table{"x-delivery-limit": int32(math.MaxInt32)}

	err := errors.Join(
		ch.ExchangeDeclare(unroutableExchange, amqp091.ExchangeFanout, true, false, false, false, nil),
		declareQueue(ch, unroutableExchange, UnroutableQueue, keepForEver),
		ch.ExchangeDeclare(Exchange, amqp091.ExchangeDirect, true, false, false, false,
			amqp091.Table{"alternate-exchange": unroutableExchange}),
	)
	for _, service := range contract.Consumers() {
		if err != nil {
			break
		}
		err = errors.Join(
			declareQueue(ch, Exchange, service.DeadLetterQueue(), keepForEver),
			declareQueue(ch, Exchange, service.Queue(), amqp091.Table{
				"x-delivery-limit":          int32(deliveryLimit),
				"x-dead-letter-exchange":    Exchange,
				"x-dead-letter-routing-key": service.DeadLetterQueue(),
				"x-dead-letter-strategy":    "at-least-once",
				"x-overflow":                "reject-publish", // without it the strategy is ignored
			}),
		)
	}
	if err != nil {
		return fmt.Errorf("declare the queues: %w", err)
	}
	return nil
}

// declareQueue makes a quorum queue: a classic one confirms without an fsync.
func declareQueue(ch *amqp091.Channel, exchange, name string, args amqp091.Table) error {
	args[amqp091.QueueTypeArg] = amqp091.QueueTypeQuorum
	if _, err := ch.QueueDeclare(name, true, false, false, false, args); err != nil {
		return err
	}
	return ch.QueueBind(name, name, exchange, false, nil)
}

// topology keeps watermill-amqp from declaring things its own way. A session has
// declared them all before it is used.
type topology struct{}

func (topology) ExchangeDeclare(*amqp091.Channel, string, amqp.Config) error { return nil }

func (topology) BuildTopology(*amqp091.Channel, amqp.BuildTopologyParams, amqp.Config, watermill.LoggerAdapter) error {
	return nil
}
