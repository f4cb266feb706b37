package tracking

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
)

func (t *tracker) search(ctx context.Context, q api.ListOrdersRequest) ([]contract.Order, error) {
	sql, args := searchQuery(q)
	// Planned afresh each time, as a plan made for an empty table would sort.
	found, err := pg.Records[contract.Order](ctx, t.db, sql, append([]any{pgx.QueryExecModeCacheDescribe}, args...)...)
	if err != nil {
		return nil, fmt.Errorf("search the orders: %w", err)
	}
	return found, nil
}

// searchQuery walks one index backwards from the cursor: that of the narrowest filter given.
func searchQuery(q api.ListOrdersRequest) (sql string, args []any) {
	type filter struct{ column, value string }
	filters := slices.DeleteFunc([]filter{
		{"reference", q.Reference}, {"email", strings.ToLower(q.Email)},
		{"customer_id", q.CustomerID}, {"state", string(q.State)},
	}, func(f filter) bool { return f.value == "" })

	args = []any{cmp.Or(q.Cursor, afterEveryID), q.Limit + 1}
	where, orderBy := "order_id < $1", "order_id DESC"
	for i, f := range filters {
		args = append(args, f.value)
		if i > 0 { // in a form that no index serves
			where += fmt.Sprintf(" AND %s IS NOT DISTINCT FROM $%d", f.column, len(args))
			continue
		}
		// Given an equality, the planner may walk the primary key instead, which for
		// a rare value means the whole table. A range leaves it only this index.
		where = fmt.Sprintf("%[1]s >= $3 AND (%[1]s, order_id) < ($3, $1)", f.column)
		orderBy = f.column + " DESC, order_id DESC"
	}
	return "SELECT record FROM orders WHERE " + where + " ORDER BY " + orderBy + " LIMIT $2", args
}
