package web

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"
)

func hasSignedOut(ctx context.Context, db *pgxpool.Pool, s session) (ended bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, optionalTimeout)
	defer cancel()
	err := db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM ended_sessions WHERE session_id = $1)`, s.ID).Scan(&ended)
	if err != nil {
		return false, fmt.Errorf("look up the session: %w", err)
	}
	return ended, nil
}

func endSession(ctx context.Context, db *pgxpool.Pool, s session) error {
	_, err := db.Exec(ctx, `INSERT INTO ended_sessions (session_id, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
		s.ID, s.Expires)
	if err != nil {
		return fmt.Errorf("end the session: %w", err)
	}
	return nil
}
