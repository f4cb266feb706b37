package pg

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/millrace/millrace/pkg/codec"
)

// Read returns those of the records that exist, without locking them.
func (t *Table[K, R]) Read(ctx context.Context, db *pgxpool.Pool, keys ...K) (map[K]R, error) {
	found := make(map[K]*R, len(keys))
	rows, _ := db.Query(ctx, t.read, texts(keys)) // pgx reports the error through rows
	if err := t.scan(rows, found, nil); err != nil {
		return nil, fmt.Errorf("read %s: %w", t.name, err)
	}
	records := make(map[K]R, len(found))
	for key, record := range found {
		records[key] = *record
	}
	return records, nil
}

// Records runs a query that selects one JSON column, and decodes each row.
func Records[R any](ctx context.Context, db *pgxpool.Pool, sql string, args ...any) ([]R, error) {
	rows, _ := db.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (record R, err error) {
		var raw []byte
		if err = row.Scan(&raw); err == nil {
			err = codec.Unmarshal(raw, &record)
		}
		return record, err
	})
}

// Values runs a query that selects one column.
func Values[V any](ctx context.Context, db *pgxpool.Pool, sql string, args ...any) ([]V, error) {
	rows, _ := db.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, pgx.RowTo[V])
}
