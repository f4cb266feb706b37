// Package records gives a service one plain call to load, change and save a record.
//
// The call joins the service's group commit (see package pg). Work that needs
// several records uses [bus.Group.Do] itself.
package records

import (
	"context"

	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/pg"
)

// Change returns a record as it should be stored, and may send messages, which are
// committed with it. If the record is not found, before is the zero record.
//
// A change may be called again if its transaction is retried, so it must have no
// other effect, and must not block. To refuse, return an error wrapped in [pg.Refuse].
type Change[R any] func(before R, found bool, out *bus.Outbox) (after R, err error)

// Handler is a [Change] that a message asks for. To ignore the message, it returns contract.ErrNoRule.
type Handler[R any] func(before R, found bool, in bus.Delivery, out *bus.Outbox) (after R, err error)

// Store is the records of one table. U is what the service's transactions work on.
type Store[U pg.Unit, K ~string, R any] struct {
	group  *bus.Group[U]
	rowsOf func(U) *pg.Rows[K, R]
}

// NewStore makes a store. rowsOf finds the table's rows in a transaction's unit.
func NewStore[U pg.Unit, K ~string, R any](group *bus.Group[U], rowsOf func(U) *pg.Rows[K, R]) Store[U, K, R] {
	return Store[U, K, R]{group: group, rowsOf: rowsOf}
}

// Update locks a record, changes it, and returns it once that is committed.
// If another transaction holds the record, it waits, as [pg.Group.Do] does.
func (s Store[U, K, R]) Update(ctx context.Context, key K, change Change[R]) (R, error) {
	return s.update(ctx, s.group.Do, key, change)
}

// TryUpdate is Update for a timer, which has other records to get on with: it
// returns a [pg.LockedError] instead of waiting.
func (s Store[U, K, R]) TryUpdate(ctx context.Context, key K, change Change[R]) (R, error) {
	return s.update(ctx, s.group.Try, key, change)
}

// Consume gives the service's queue its handler. keyOf says which record a message is about.
func (s Store[U, K, R]) Consume(keyOf func(bus.Delivery) K, handle Handler[R]) {
	s.group.Consume(
		func(unit U, in bus.Delivery) { s.rowsOf(unit).Need(keyOf(in)) },
		func(unit U, in bus.Delivery, out *bus.Outbox) error {
			_, err := Apply(s.rowsOf(unit), keyOf(in), out, func(before R, found bool, out *bus.Outbox) (R, error) {
				return handle(before, found, in, out)
			})
			return err
		})
}

// runStep is [bus.Group.Do] or [bus.Group.Try].
type runStep[U pg.Unit] func(ctx context.Context, need func(U), apply func(U, *bus.Outbox) error) error

func (s Store[U, K, R]) update(ctx context.Context, run runStep[U], key K, change Change[R]) (after R, err error) {
	err = run(ctx,
		func(unit U) { s.rowsOf(unit).Need(key) },
		func(unit U, out *bus.Outbox) (err error) {
			after, err = Apply(s.rowsOf(unit), key, out, change)
			return err
		})
	return after, err
}

// Apply makes a change within a step that has loaded the record. It saves any difference, however small.
func Apply[K ~string, R any](rows *pg.Rows[K, R], key K, out *bus.Outbox, change Change[R]) (R, error) {
	before, found := rows.Get(key)
	after, err := change(before, found, out)
	if err != nil {
		return before, err
	}
	rows.PutIfChanged(key, after)
	return after, nil
}
