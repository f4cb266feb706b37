package lab

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/millrace/millrace/pkg/contract"
)

// Select reads one column from a service's database, past any proxy.
func Select[V any](ctx context.Context, r *Rig, service contract.Service, sql string, args ...any) ([]V, error) {
	conn, err := pgx.Connect(ctx, r.DatabaseURL(string(service)))
	if err != nil {
		return nil, fmt.Errorf("connect to the database of %s: %w", service, err)
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, sql, args...) // pgx reports the error through rows
	values, err := pgx.CollectRows(rows, pgx.RowTo[V])
	if err != nil {
		return nil, fmt.Errorf("read the database of %s: %w", service, err)
	}
	return values, nil
}

func (r *Rig) hasRows(ctx context.Context, service contract.Service, from string) (bool, error) {
	found, err := Select[int](ctx, r, service, "SELECT 1 FROM "+from+" LIMIT 1")
	return len(found) > 0, err
}
