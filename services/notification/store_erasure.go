package notification

import (
	"bytes"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/codec"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
)

// erasureLock is an advisory lock that an erasure holds alone, and writers of
// deliveries share. Without it one replica could add a delivery, unseen, while
// another erases the order. An order has no row of its own here to lock.
const erasureLock = 0x6572617365 // "erase"

// erasures is what one transaction knows of erased orders.
type erasures struct {
	// asked are the orders that this transaction erases.
	asked  []string
	erased map[contract.OrderID]bool
	// webhooks are the deliveries that are stored for the asked orders.
	webhooks []storedEvent
}

type storedEvent struct {
	Destination destination
	ID          api.DeliveryID
	Envelope    []byte
}

func (e *erasures) covers(order contract.OrderID) bool { return e.erased[order] }

// storable is an event's envelope as it may be kept.
func (e *erasures) storable(event bus.Delivery) ([]byte, error) {
	if e.covers(event.OrderID) {
		return redact(event.Raw)
	}
	return bytes.TrimSpace(event.Raw), nil
}

func (e *erasures) load(tx *pg.Tx, orders []string) {
	if len(e.asked) == 0 {
		tx.Queue(`SELECT pg_advisory_xact_lock_shared($1)`, int64(erasureLock))
	} else {
		tx.Queue(`SELECT pg_advisory_xact_lock($1)`, int64(erasureLock))
		tx.Queue(`INSERT INTO erasures SELECT unnest($1::text[]) ON CONFLICT DO NOTHING`, e.asked)
		tx.Queue(`
			SELECT destination, delivery_id, envelope FROM deliveries WHERE order_id = ANY($1) AND destination <> $2`,
			e.asked, byMail).Query(func(rows pgx.Rows) (err error) {
			e.webhooks, err = pgx.CollectRows(rows, pgx.RowToStructByPos[storedEvent])
			return err
		})
	}
	e.erased = map[contract.OrderID]bool{}
	tx.Queue(`SELECT order_id FROM erasures WHERE order_id = ANY($1)`, orders).Query(func(rows pgx.Rows) error {
		var order contract.OrderID
		_, err := pgx.ForEachRow(rows, []any{&order}, func() error {
			e.erased[order] = true
			return nil
		})
		return err
	})
}

// save deletes the orders' mail, sent or not. Their webhooks are still owed to
// the shop, so those stay, without the customer.
func (e *erasures) save(tx *pg.Tx) error {
	if len(e.asked) == 0 {
		return nil
	}
	tx.Queue(`DELETE FROM deliveries WHERE order_id = ANY($1) AND destination = $2`, e.asked, byMail)
	for _, stored := range e.webhooks {
		envelope, err := redact(stored.Envelope)
		if err != nil {
			return err
		}
		tx.Queue(`UPDATE deliveries SET envelope = $3 WHERE destination = $1 AND delivery_id = $2`,
			stored.Destination, stored.ID, envelope)
	}
	return nil
}

func redact(raw []byte) ([]byte, error) {
	envelope, _, err := contract.Open(raw)
	if err == nil {
		envelope, err = envelope.Redacted()
	}
	if err != nil {
		return nil, fmt.Errorf("redact an event: %w", err)
	}
	return codec.Marshal(&envelope)
}
