package chaos

import (
	"context"
	"time"

	"github.com/millrace/millrace/pkg/api"
)

// handling is the warehouse's way with one order.
type handling int

const (
	shipsAtOnce handling = iota
	// acceptsThenRelents grants a cancel that comes before the parcel leaves.
	acceptsThenRelents
	// acceptsThenShips sends the parcel whatever the customer says.
	acceptsThenShips
	cannotShip
)

func (h handling) action(state api.FulfilmentState) api.FulfilmentAction {
	switch {
	case h == cannotShip, h == acceptsThenRelents && state == api.FulfilmentCancelRequested:
		return api.ActionCancel
	case h != shipsAtOnce && state == api.FulfilmentOpen:
		return api.ActionAccept
	}
	return api.ActionShip
}

// runWarehouse works until quiet. The run plays the warehouse itself, in place
// of the sandbox's robot, to have its own record of which parcels left.
func (r *run) runWarehouse(ctx context.Context, quiet <-chan struct{}) error {
	// OPEN comes last, so that what is accepted waits a round for a cancel to overtake it.
	states := []api.FulfilmentState{api.FulfilmentCancelRequested, api.FulfilmentAccepted, api.FulfilmentOpen}
	for {
		for _, state := range states {
			if err := r.workThrough(ctx, state); err != nil {
				return err
			}
		}
		select {
		case <-quiet:
			return nil
		case <-time.After(300 * time.Millisecond):
		}
	}
}

func (r *run) workThrough(ctx context.Context, state api.FulfilmentState) error {
	waiting, err := r.Fulfilments(ctx, state)
	if err != nil {
		return err
	}
	byAction := map[api.FulfilmentAction][]api.Fulfilment{}
	for _, f := range waiting {
		action := r.shop.handling[f.Reference].action(state)
		byAction[action] = append(byAction[action], f)
	}
	for action, fulfilments := range byAction {
		if err := r.Work(ctx, action, fulfilments...); err != nil {
			return err
		}
	}
	return nil
}
