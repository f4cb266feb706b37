package console

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/rabbitmq/amqp091-go"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/service"
)

// newInspector makes a connection to the broker that closes with the service.
func newInspector(rt *service.Runtime, cfg config, role string) *bus.Inspector {
	inspector := bus.NewInspector(bus.Config{Service: rt.Name, BrokerURLs: cfg.BrokerURLs, Log: rt.Log}, role)
	rt.Go("connection for "+role, func(ctx context.Context) error {
		<-ctx.Done()
		inspector.Close()
		return nil
	})
	return inspector
}

func measureQueues(ctx context.Context, broker *bus.Inspector, db *pgxpool.Pool) (map[string]api.Queue, error) {
	queues := map[string]api.Queue{}
	err := broker.Do(ctx, func(ch *amqp091.Channel) error {
		for _, name := range deadLetterQueues() {
			dead, err := inspect(ch, name)
			if err != nil {
				return err
			}
			var live amqp091.Queue
			if name != bus.UnroutableQueue {
				if live, err = inspect(ch, sourceOf(name)); err != nil {
					return err
				}
			}
			queues[sourceOf(name)] = api.Queue{
				Messages: live.Messages, Consumers: live.Consumers, DeadLetters: dead.Messages,
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// Asked after the broker, so that it knows of any reader who had letters in hand then.
	for name, depth := range notedDepths(ctx, db) {
		queue := queues[sourceOf(name)]
		queue.DeadLetters = max(queue.DeadLetters, depth)
		queues[sourceOf(name)] = queue
	}
	return queues, nil
}

func inspect(ch *amqp091.Channel, name string) (amqp091.Queue, error) {
	queue, err := ch.QueueDeclarePassive(name, true, false, false, false, nil)
	if err != nil {
		return queue, fmt.Errorf("inspect %s: %w", name, err)
	}
	return queue, nil
}

// publish returns once the broker has confirmed a copy for each queue.
func publish(ctx context.Context, ch *amqp091.Channel, queues []string, p amqp091.Publishing) error {
	p.DeliveryMode = amqp091.Persistent
	for _, queue := range queues {
		confirm, err := ch.PublishWithDeferredConfirmWithContext(ctx, bus.Exchange, queue, false, false, p)
		if err != nil {
			return fmt.Errorf("publish to %s: %w", queue, err)
		}
		if !confirm.Wait() { // ends when the inspector cuts the connection
			return fmt.Errorf("publish to %s: the broker did not confirm it", queue)
		}
	}
	return nil
}
