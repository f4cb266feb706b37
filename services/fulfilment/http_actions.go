package fulfilment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
)

// The routes by which the warehouse says what it has done.

func (d *dock) accept(ctx context.Context, req api.AcceptFulfilmentRequest) (api.Fulfilment, error) {
	return d.perform(ctx, req.FulfilmentID, Accept{})
}

func (d *dock) ship(ctx context.Context, req api.ShipFulfilmentRequest) (api.Fulfilment, error) {
	return d.perform(ctx, req.FulfilmentID, Ship(*cmp.Or(req.Body, &api.Parcel{})))
}

func (d *dock) cancel(ctx context.Context, req api.CancelFulfilmentRequest) (api.Fulfilment, error) {
	return d.perform(ctx, req.FulfilmentID, Cancel(*cmp.Or(req.Body, &api.Cancellation{})))
}

func (d *dock) perform(ctx context.Context, id contract.FulfilmentID, input contract.Message) (api.Fulfilment, error) {
	var f Fulfilment
	err := d.group.Do(ctx, func(u *unit) { u.Need(id) }, func(u *unit, out *bus.Outbox) (err error) {
		f, err = act(ctx, u, out, id, input)
		return err
	})
	return f.Fulfilment, err
}

// bulk is one step, so that after a failure none of its actions has happened, or all have.
func (d *dock) bulk(ctx context.Context, req api.BulkFulfilmentsRequest) (api.FulfilmentResults, error) {
	actions := req.Body.Actions
	inputs, err := inputsOf(actions)
	if err != nil {
		return api.FulfilmentResults{}, err
	}
	results := make([]api.FulfilmentResult, len(actions))
	err = d.group.Do(ctx, func(u *unit) {
		for _, a := range actions {
			u.Need(a.FulfilmentID)
		}
	}, func(u *unit, out *bus.Outbox) error {
		for i, a := range actions {
			f, err := act(ctx, u, out, a.FulfilmentID, inputs[i])
			results[i] = api.FulfilmentResult{FulfilmentID: a.FulfilmentID, Status: http.StatusOK, State: f.State}
			if refusal, ok := errors.AsType[*api.Problem](err); ok {
				results[i].Status, results[i].Detail = refusal.Status, refusal.Detail
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	return api.FulfilmentResults{Results: results}, err
}

func inputsOf(actions []api.FulfilmentStep) ([]contract.Message, error) {
	inputs := make([]contract.Message, len(actions))
	for i, a := range actions {
		switch {
		case a.Action != api.ActionShip && a.Parcel != api.Parcel{}:
			return nil, api.Invalid(fmt.Sprintf("actions[%d]", i), "only ship takes a carrier or a tracking_number")
		case a.Action != api.ActionCancel && a.Reason != "":
			return nil, api.Invalid(fmt.Sprintf("actions[%d].reason", i), "only cancel takes a reason")
		case a.Action == api.ActionAccept:
			inputs[i] = Accept{}
		case a.Action == api.ActionShip:
			inputs[i] = Ship(a.Parcel)
		default: // the route's schema lets in no fourth action
			inputs[i] = Cancel(a.Cancellation)
		}
	}
	return inputs, nil
}

// act applies one action, and turns the rules' refusal into the API's.
func act(ctx context.Context, u *unit, out *bus.Outbox, id contract.FulfilmentID, input contract.Message) (Fulfilment, error) {
	f, _ := u.Get(id)
	if !f.opened() {
		return Fulfilment{}, pg.Refuse(notFound(id))
	}
	origin := f.Origin
	origin.CausationID = api.CallerOf(ctx).RequestID
	f, err := advance(u, out, f, input, origin)
	if errors.Is(err, ErrWrongState) {
		err = pg.Refuse(api.Refuse(http.StatusConflict, "cannot %s a fulfilment that is %s", input.Type(), f.State))
	}
	return f, err
}
