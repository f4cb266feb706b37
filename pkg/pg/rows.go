package pg

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/millrace/millrace/pkg/codec"
)

// Rows is the records of one table that a transaction works on. It is a [Unit].
type Rows[K ~string, R any] struct {
	table *Table[K, R]
	// needed is the keys that the next Load will read, and lookedUp those that one has, found or not.
	needed, lookedUp map[K]struct{}
	// loaded and changed hold pointers only to spare copies of large records. Nothing is written through them.
	loaded, changed map[K]*R
	ctids           map[K]pgtype.TID
	// skipped is the rows that were needed but not loaded, because another transaction has been holding them.
	skipped map[string]*LockedError
	tx      *Tx
}

// Rows starts an empty set of the table's records.
func (t *Table[K, R]) Rows() *Rows[K, R] {
	return &Rows[K, R]{
		table: t, needed: map[K]struct{}{}, lookedUp: map[K]struct{}{},
		loaded: map[K]*R{}, ctids: map[K]pgtype.TID{}, changed: map[K]*R{}, skipped: map[string]*LockedError{},
	}
}

// Need asks Load for these records. A key that was made just now can be Put without it.
func (r *Rows[K, R]) Need(keys ...K) {
	for _, key := range keys {
		r.needed[key] = struct{}{}
	}
}

// Load queues the read that locks, in key order, what has been asked for since the last Load.
func (r *Rows[K, R]) Load(_ context.Context, tx *Tx) error {
	if len(r.needed) == 0 {
		return nil
	}
	keys, locked := tx.willLock(r.table.lockable, texts(slices.Collect(maps.Keys(r.needed))))
	maps.Copy(r.lookedUp, r.needed)
	clear(r.needed)
	r.tx = tx
	maps.Copy(r.skipped, locked)
	tx.Queue(r.table.lock, keys).Query(func(rows pgx.Rows) error { return r.table.scan(rows, r.loaded, r.ctids) })
	return nil
}

// checkSkipped blocks the running step if it uses a row that Load left out.
// The step finds no record, but its transaction is then rolled back.
func (r *Rows[K, R]) checkSkipped(key K) {
	if err := r.skipped[string(key)]; err != nil {
		r.tx.blockedBy = err
	}
}

// Get returns the record as the steps so far have left it, or the zero record.
// It panics, which fails the step, if the key was neither loaded nor Put: a
// forgotten Need must not pass for a record that does not exist.
func (r *Rows[K, R]) Get(key K) (record R, found bool) { return valueOf(r.latest(key)) }

// Loaded returns the record as it was before this transaction. It panics as Get does.
func (r *Rows[K, R]) Loaded(key K) (record R, found bool) { return valueOf(r.stored(key)) }

func (r *Rows[K, R]) latest(key K) *R {
	if record := r.changed[key]; record != nil {
		r.checkSkipped(key)
		return record
	}
	return r.stored(key)
}

func (r *Rows[K, R]) stored(key K) *R {
	if _, wasLookedUp := r.lookedUp[key]; !wasLookedUp && r.changed[key] == nil {
		panic(fmt.Sprintf("%s row %q was not loaded: ask for it with Need", r.table.name, key))
	}
	r.checkSkipped(key)
	return r.loaded[key]
}

func valueOf[R any](record *R) (value R, found bool) {
	if record == nil {
		return value, false
	}
	return *record, true
}

// Put sets the record that Save will write.
func (r *Rows[K, R]) Put(key K, record R) {
	r.checkSkipped(key)
	r.changed[key] = &record
}

// PutIfChanged is Put for a record that differs in any way from what Get returns. It panics as Get does.
func (r *Rows[K, R]) PutIfChanged(key K, record R) {
	before := r.latest(key)
	if before == nil {
		before = new(R)
	}
	if !reflect.DeepEqual(&record, before) {
		r.changed[key] = &record
	}
}

// Changed yields the records that were Put.
func (r *Rows[K, R]) Changed() iter.Seq2[K, R] {
	return func(yield func(K, R) bool) {
		for key, record := range r.changed {
			if !yield(key, *record) {
				return
			}
		}
	}
}

// Save queues the writes: at most one statement for new rows and one for changed rows.
func (r *Rows[K, R]) Save(tx *Tx) error {
	var fresh, existing []K
	var ctids []pgtype.TID
	for _, key := range slices.Sorted(maps.Keys(r.changed)) {
		if ctid, found := r.ctids[key]; found {
			existing, ctids = append(existing, key), append(ctids, ctid)
		} else {
			fresh = append(fresh, key)
		}
	}
	if err := r.write(tx, r.table.insert, texts(fresh), fresh); err != nil {
		return err
	}
	return r.write(tx, r.table.update, ctids, existing)
}

// write queues a statement whose first parameter, targets, says which rows.
func (r *Rows[K, R]) write(tx *Tx, sql string, targets any, keys []K) (err error) {
	if len(keys) == 0 {
		return nil
	}
	records, encoded := make([]*R, len(keys)), make([][]byte, len(keys))
	for i, key := range keys {
		records[i] = r.changed[key]
		if encoded[i], err = codec.Marshal(records[i]); err != nil {
			return fmt.Errorf("encode %s row %q: %w", r.table.name, key, err)
		}
	}
	args := []any{targets, encoded}
	for _, c := range r.table.columns {
		args = append(args, c.values(records))
	}
	tx.Queue(sql, args...)
	return nil
}

// texts converts keys to plain strings, which pgx encodes without reflection.
func texts[K ~string](keys []K) []string {
	plain := make([]string, len(keys))
	for i, key := range keys {
		plain[i] = string(key)
	}
	return plain
}
