package sandbox

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/millrace/millrace/pkg/pg"
)

// listing is a set of rows that can be paged through by ID. IDs sort by age.
type listing[Row any] struct {
	db *pgxpool.Pool
	// query selects an id and a record. Its arguments begin at $2.
	query string
	args  []any
}

func intentListing(db *pgxpool.Pool) listing[payment] {
	return listing[payment]{db: db, query: "SELECT intent_id AS id, record FROM intents"}
}

// refundListing has one intent's refunds, or for the intent "" all of them.
func refundListing(db *pgxpool.Pool, intentID string) listing[stripeRefund] {
	const all = `SELECT r->>'id' COLLATE "C" AS id, r AS record
		FROM intents, json_array_elements(record::json->'refunds') r`
	if intentID == "" {
		return listing[stripeRefund]{db: db, query: all}
	}
	return listing[stripeRefund]{db: db, query: all + " WHERE intent_id = $2", args: []any{intentID}}
}

func (l listing[Row]) has(ctx context.Context, id string) (bool, error) {
	found, err := pg.Values[string](ctx, l.db, "SELECT id FROM ("+l.query+") t WHERE id = $1", l.argsAfter(id)...)
	return len(found) > 0, err
}

// olderThan reads newest first. For the ID "" it starts at the newest of all.
func (l listing[Row]) olderThan(ctx context.Context, id string, limit int) ([]Row, error) {
	const afterEveryID = "~"
	return l.read(ctx, "id < $1 ORDER BY id DESC", cmp.Or(id, afterEveryID), limit)
}

// newerThan reads oldest first.
func (l listing[Row]) newerThan(ctx context.Context, id string, limit int) ([]Row, error) {
	return l.read(ctx, "id > $1 ORDER BY id", id, limit)
}

func (l listing[Row]) read(ctx context.Context, where, id string, limit int) ([]Row, error) {
	query := fmt.Sprintf("SELECT record FROM (%s) t WHERE %s LIMIT %d", l.query, where, limit)
	return pg.Records[Row](ctx, l.db, query, l.argsAfter(id)...)
}

func (l listing[Row]) argsAfter(id string) []any { return append([]any{id}, l.args...) }
