package inventory

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
)

// saveMovements writes the history of a whole transaction in one statement.
func saveMovements(tx *pg.Tx, movements []movement) {
	if len(movements) == 0 {
		return
	}
	tx.Queue(`
		INSERT INTO movements (sku_key, happened_at, kind, units, delta, on_hand, order_id, caller, reason)
		SELECT * FROM unnest($1::text[], $2::timestamptz[], $3::text[], $4::bigint[], $5::bigint[], $6::bigint[],
			$7::text[], $8::text[], $9::text[])`,
		each(movements, func(m movement) string { return string(m.key) }),
		each(movements, func(m movement) time.Time { return m.At }),
		each(movements, func(m movement) string { return string(m.Kind) }),
		each(movements, func(m movement) int64 { return m.units }),
		each(movements, func(m movement) int64 { return m.Delta }),
		each(movements, func(m movement) int64 { return m.OnHand }),
		each(movements, func(m movement) string { return string(m.OrderID) }),
		each(movements, func(m movement) string { return m.By }),
		each(movements, func(m movement) string { return m.Reason }))
}

// historyPlace is where a movement stands in its SKU's history.
type historyPlace struct {
	recordedAt time.Time
	id         int64
}

type historyRow struct {
	place historyPlace
	api.StockMovement
}

// readMovements reads a SKU's history backwards from a place.
func (s *stockroom) readMovements(
	ctx context.Context, key contract.SKUKey, before historyPlace, limit int,
) ([]historyRow, error) {
	rows, _ := s.db.Query(ctx, `
		SELECT recorded_at, id, happened_at, kind, delta, on_hand, order_id, caller, reason FROM movements
		WHERE sku_key = $1 AND (recorded_at, id) < ($2, $3) ORDER BY recorded_at DESC, id DESC LIMIT $4`,
		key, before.recordedAt, before.id, limit)
	history, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (h historyRow, err error) {
		err = row.Scan(&h.place.recordedAt, &h.place.id, &h.At, &h.Kind, &h.Delta, &h.OnHand, &h.OrderID, &h.By, &h.Reason)
		h.At = h.At.UTC()
		return h, err
	})
	if err != nil {
		return nil, fmt.Errorf("read the movements: %w", err)
	}
	return history, nil
}

// each converts every item of a list.
func each[In, Out any](list []In, convert func(In) Out) []Out {
	converted := make([]Out, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
