package console

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/rabbitmq/amqp091-go"

	"github.com/millrace/millrace/pkg/api"
)

// AMQP cannot peek: to read a queue is to take its messages and give them back.
// Meanwhile nobody else can see or count them, so readers take turns under a
// lock in the database, and leave the true depth there for the summary.
const (
	// reach is how far into a queue a reader goes.
	reach       = 5000
	leafTimeout = 30 * time.Second
	// settleTimeout bounds the wait for returned letters to be counted again.
	settleTimeout = 2 * time.Second
	readersLock   = 0x646c71 // "dlq"
)

// verdict is what a reader wants after seeing a letter.
type verdict int

const (
	goOn verdict = iota
	stop
	removeAndStop
)

// reader is given each letter, and a channel in confirm mode.
type reader func(ctx context.Context, ch *amqp091.Channel, l letter) (verdict, error)

// leaf shows read the letters of each queue in turn. Once begun it outlives its
// caller, so that a closed tab cannot leave a replay half done.
func (s *letters) leaf(caller context.Context, queues []string, read reader) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(caller), leafTimeout)
	defer cancel()
	if _, err := s.queues.read(); err != nil {
		return errBrokerDown
	}
	err := s.broker.Do(ctx, func(ch *amqp091.Channel) error {
		if err := caller.Err(); err != nil {
			return err
		}
		if err := ch.Confirm(false); err != nil {
			return err
		}
		return pgx.BeginFunc(ctx, s.db, func(tx pgx.Tx) error {
			if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, readersLock); err != nil {
				return fmt.Errorf("wait for the other readers: %w", err)
			}
			for _, queue := range queues {
				if last, err := s.leafQueue(ctx, ch, queue, read); err != nil || last != goOn {
					return err
				}
			}
			return nil
		})
	})
	if err != nil && api.StatusOf(err) == 0 && caller.Err() == nil {
		s.log.Warn("could not go through the dead letters", "error", err)
		return api.Refuse(http.StatusServiceUnavailable, "the broker or the console's database stopped answering; no letter is lost, and it is safe to repeat the request")
	}
	return err
}

var errBrokerDown = api.Refuse(http.StatusServiceUnavailable, "the broker is not answering, and the dead letters are kept there")

func (s *letters) leafQueue(ctx context.Context, ch *amqp091.Channel, queue string, read reader) (last verdict, err error) {
	found, err := inspect(ch, queue)
	depth := found.Messages
	if err != nil || depth == 0 {
		return goOn, err
	}
	if err := noteDepth(ctx, s.db, queue, depth, leafTimeout); err != nil {
		return stop, err
	}

	var refusal error
	for taken := 0; taken < min(depth, reach) && last == goOn && refusal == nil; taken++ {
		delivery, ok, err := ch.Get(queue, false)
		if err != nil {
			return stop, fmt.Errorf("read %s: %w", queue, err)
		} else if !ok { // purged or moved meanwhile
			depth = taken
			break
		}
		if last, refusal = read(ctx, ch, readLetter(queue, delivery)); last == removeAndStop && refusal == nil {
			refusal = delivery.Ack(false)
			depth--
			defer s.queues.expire()
		}
	}
	if err := giveBack(ch, queue, depth); err != nil {
		return stop, err
	}
	// The note stands a little longer, for a summary that asked the broker a moment ago.
	if err := noteDepth(ctx, s.db, queue, depth, patience); err != nil {
		return stop, err
	}
	return last, refusal
}

// giveBack requeues all that is in hand, and waits until the next reader would
// find it: the broker does not answer a nack.
func giveBack(ch *amqp091.Channel, queue string, depth int) error {
	if err := ch.Nack(0, true, true); err != nil {
		return fmt.Errorf("return letters to %s: %w", queue, err)
	}
	for deadline := time.Now().Add(settleTimeout); ; time.Sleep(5 * time.Millisecond) {
		if found, err := inspect(ch, queue); err != nil || found.Messages >= depth || time.Now().After(deadline) {
			return err
		}
	}
}

func noteDepth(ctx context.Context, db *pgxpool.Pool, queue string, depth int, lasts time.Duration) error {
	_, err := db.Exec(ctx, `INSERT INTO borrowed_queues VALUES ($1, $2, now() + $3)
		ON CONFLICT (queue) DO UPDATE SET depth = excluded.depth, until = excluded.until`, queue, depth, lasts)
	if err != nil {
		return fmt.Errorf("note the depth of %s: %w", queue, err)
	}
	return nil
}

// borrowedDepths is empty while the database is down, when nobody can be reading.
func borrowedDepths(ctx context.Context, db *pgxpool.Pool) map[string]int {
	ctx, cancel := context.WithTimeout(ctx, patience*2/3)
	defer cancel()
	var depths map[string]int
	_ = db.QueryRow(ctx, `SELECT json_object_agg(queue, depth) FROM borrowed_queues WHERE until > now()`).Scan(&depths)
	return depths
}
