package bus

import (
	"context"
	"errors"
	"fmt"

	"github.com/rabbitmq/amqp091-go"
)

// Inspector is a plain connection to the broker, for a service that looks at
// the others' queues. It serves one caller at a time, and dials when it must.
type Inspector struct {
	dialer *dialer
	// current holds the open session, or nil, and is the lock.
	current chan *session
}

// NewInspector needs only the Service, BrokerURLs and Log of cfg. Role names the
// connection in the management UI.
func NewInspector(cfg Config, role string) *Inspector {
	i := &Inspector{dialer: newDialer(cfg, role), current: make(chan *session, 1)}
	i.current <- nil
	return i
}

// Do lends a new channel to use. If ctx ends first the connection is cut, which
// is the only way to end a call to a frozen broker.
func (i *Inspector) Do(ctx context.Context, use func(*amqp091.Channel) error) (err error) {
	var s *session
	select {
	case s = <-i.current:
		defer func() { i.current <- s }()
	case <-ctx.Done():
		return fmt.Errorf("wait for the broker: %w", ctx.Err())
	}
	if s != nil && s.hasEnded() {
		go s.close()
		s = nil
	}
	if s == nil {
		if s, err = i.dialer.dial(ctx, func(*session) error { return nil }); err != nil {
			return fmt.Errorf("reach the broker: %w", err)
		}
	}
	defer context.AfterFunc(ctx, s.cut)()
	ch, err := s.conn.Connection().Channel()
	if err != nil {
		return fmt.Errorf("open a channel: %w", err)
	}
	return errors.Join(use(ch), ch.Close())
}

// Close drops the connection.
func (i *Inspector) Close() {
	if s := <-i.current; s != nil {
		s.close()
	}
	i.current <- nil
}
