package tracking

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/millrace/millrace/pkg/codec"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
)

func jsonArray(values [][]byte) []byte {
	return slices.Concat([]byte("["), bytes.Join(values, []byte(",")), []byte("]"))
}

func (u *unit) saveTimelines(tx *pg.Tx, ids []string, arrays [][]byte) {
	if len(ids) == 0 {
		return
	}
	var added map[contract.OrderID]int64
	tx.Queue(`
		INSERT INTO timeline (order_id, envelopes) SELECT * FROM unnest($1::text[], $2::text[]) RETURNING order_id, seq`,
		ids, arrays).Query(func(rows pgx.Rows) (err error) {
		added, err = scanNumbers(rows)
		return err
	})
	tx.AfterCommit(func() {
		for id, seq := range added {
			u.watchers.timelines.Publish(id, seq)
		}
	})
}

const selectTimeline = `SELECT seq, envelopes FROM timeline WHERE order_id = $1 ORDER BY seq`

func scanTimelineRow(row pgx.CollectableRow) (r timelineRow, err error) {
	var array []byte
	if err = row.Scan(&r.seq, &array); err == nil {
		err = codec.Unmarshal(array, &r.envelopes)
	}
	return r, err
}

func (t *tracker) readTimeline(ctx context.Context, id contract.OrderID) (timeline, error) {
	rows, _ := t.db.Query(ctx, selectTimeline, id)
	found, err := pgx.CollectRows(rows, scanTimelineRow)
	if err != nil {
		return nil, fmt.Errorf("read the timeline of %s: %w", id, err)
	}
	return found, nil
}

func (t *tracker) readLastRows(ctx context.Context, ids ...contract.OrderID) (map[contract.OrderID]int64, error) {
	rows, _ := t.db.Query(ctx, `SELECT order_id, max(seq) FROM timeline WHERE order_id = ANY($1) GROUP BY order_id`, ids)
	return scanNumbers(rows)
}
