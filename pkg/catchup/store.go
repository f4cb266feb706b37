package catchup

import (
	"context"
	"fmt"
	"time"
)

// readProgress says where a sweep goes on from, which is never before since.
func (f *Follower) readProgress(ctx context.Context, sweep string, since time.Time) (from time.Time, _ error) {
	err := f.db.QueryRow(ctx, `SELECT greatest((SELECT through FROM sweeps WHERE name = $1), $2, 'epoch')`,
		sweep, since).Scan(&from)
	if err != nil {
		return time.Time{}, fmt.Errorf("read the sweep's progress: %w", err)
	}
	return from, nil
}

// saveProgress never moves a sweep back, since another replica may be further on.
func (f *Follower) saveProgress(ctx context.Context, sweep string, through time.Time) error {
	_, err := f.db.Exec(ctx, `
		INSERT INTO sweeps VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET through = greatest(sweeps.through, excluded.through)`, sweep, through)
	if err != nil {
		return fmt.Errorf("save the sweep's progress: %w", err)
	}
	return nil
}
