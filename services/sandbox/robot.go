package sandbox

import (
	"context"
	"fmt"
	"time"

	"github.com/millrace/millrace/pkg/wait"

	"github.com/millrace/millrace/pkg/api"
)

const (
	// robotRest lets work gather between rounds, so that a busy robot makes few requests.
	robotRest = 100 * time.Millisecond
	// robotLoad is the most that one round ships.
	robotLoad = 1000
	// robotWait is the long poll in seconds, well inside the client's timeout.
	robotWait = 5
)

// robot ships what has been OPEN for long enough, through the public API as any
// warehouse would. It accepts nothing, so until then a cancel wins at once, and
// it leaves alone what someone else has accepted.
type robot struct {
	api   api.Client
	after time.Duration
}

// work ships what is due, or else waits until something is.
func (r robot) work(ctx context.Context) error {
	due, err := api.ListFulfilments.Call(ctx, r.api, api.ListFulfilmentsRequest{
		State: api.FulfilmentOpen, OpenedBefore: time.Now().Add(-r.after), Page: api.Page{Limit: robotLoad},
	})
	switch {
	case err != nil:
		return fmt.Errorf("list what is due to ship: %w", err)
	case len(due.Fulfilments) == 0:
		return r.awaitWork(ctx)
	}
	var steps api.FulfilmentSteps
	for _, f := range due.Fulfilments {
		number := "SBX" + string(f.FulfilmentID[max(0, len(f.FulfilmentID)-10):])
		steps.Actions = append(steps.Actions, api.FulfilmentStep{
			FulfilmentID: f.FulfilmentID, Action: api.ActionShip,
			Parcel: api.Parcel{Carrier: "Sandbox Post", TrackingNumber: number},
		})
	}
	// An action that is refused has lost to a cancel, and there is nothing more to do about it.
	if _, err := api.BulkFulfilments.Call(ctx, r.api, api.BulkFulfilmentsRequest{Body: steps}); err != nil {
		return fmt.Errorf("ship what is due: %w", err)
	}
	return nil
}

func (r robot) awaitWork(ctx context.Context) error {
	oldest, err := api.ListFulfilments.Call(ctx, r.api, api.ListFulfilmentsRequest{
		State: api.FulfilmentOpen, Wait: robotWait, Page: api.Page{Limit: 1},
	})
	if err != nil || len(oldest.Fulfilments) == 0 {
		return err
	}
	_ = wait.For(ctx, time.Until(oldest.Fulfilments[0].OpenedAt.Add(r.after))) // being stopped is no failure
	return nil
}
