package console

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// actionLog is the record of who did what. It holds nothing about customers, so
// erasing one need not touch it.
//
// The pages act through the gateway like any other client, and the gateway
// reports here. So only what the console itself does is recorded directly.
type actionLog struct{ db *pgxpool.Pool }

// record writes the action down and only then does it, so that none goes unrecorded.
func (a actionLog) record(ctx context.Context, entry api.OperatorAction, do func() error) error {
	entry = stamped(entry, api.OutcomeUnknown)
	if err := insertActions(ctx, a.db, entry); err != nil {
		return err
	}

	err := do()
	outcome := api.OutcomeDone
	if err != nil {
		outcome = api.OutcomeOf(api.StatusOf(err))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	// If this fails the row goes on saying "unknown", and the action stands.
	_ = setOutcome(ctx, a.db, entry.ActionID, outcome)
	return err
}

// note records what has just been done.
func (a actionLog) note(ctx context.Context, entry api.OperatorAction) error {
	return insertActions(ctx, a.db, stamped(entry, api.OutcomeDone))
}

func stamped(entry api.OperatorAction, outcome api.Outcome) api.OperatorAction {
	entry.ActionID, entry.At, entry.Outcome = contract.NewID[string](api.OperatorActionPrefix), time.Now(), outcome
	return entry
}
