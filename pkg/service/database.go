package service

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
	"github.com/millrace/millrace/pkg/wait"
)

// database is the setting of a service that has one.
type database struct {
	URL string `env:"DATABASE_URL,required" help:"A PostgreSQL URL, in which {service} stands for the service's name. Its sslmode and sslrootcert turn on TLS, and pool_max_conns (10, at least 4) sizes the pool."`
	// variable is the one that gave URL, for messages.
	variable string
}

// minConnections leaves room for work while the outbox holds two, as it does when the broker is down.
const minConnections = 4

func parseDatabase(env Environment, service contract.Service) (database, error) {
	d, err := parse[database](env, service)
	d.variable = env.variable(settingsOf(reflect.TypeFor[database]())[0], service)
	return d, err
}

func (d database) open(ctx context.Context, service contract.Service) (*pgxpool.Pool, error) {
	db, err := pg.Open(ctx, strings.ReplaceAll(d.URL, "{service}", string(service)))
	if err != nil {
		return nil, fmt.Errorf("%sDATABASE_URL: %w", prefix, err)
	}
	return db, nil
}

func (d database) Validate() error {
	db, err := d.open(context.Background(), "service")
	if err != nil {
		return err
	}
	defer db.Close()
	if db.Config().MaxConns < minConnections {
		return fmt.Errorf("%sDATABASE_URL: pool_max_conns must be at least %d", prefix, minConnections)
	}
	return nil
}

// await waits out a server that is down, but not one that turns us away.
func (d database) await(ctx context.Context, db *pgxpool.Pool, waiting func(error)) error {
	for {
		err := db.Ping(ctx)
		switch {
		case err == nil:
			return nil
		case errors.Is(ctx.Err(), context.Canceled):
			return ctx.Err()
		case pg.IsTurnedAway(err):
			return fmt.Errorf("%s: %w", d.variable, err)
		}
		waiting(err)
		if wait.For(ctx, 500*time.Millisecond) != nil {
			return errors.Join(fmt.Errorf("reach the database: %w", err), ctx.Err())
		}
	}
}
