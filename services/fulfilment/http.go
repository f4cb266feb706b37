package fulfilment

import (
	"context"
	"net/http"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

func (d *dock) routes(server *api.Server) {
	api.ListFulfilments.Serve(server, d.list)
	api.GetFulfilment.Serve(server, d.get)
	api.AcceptFulfilment.Serve(server, d.accept)
	api.ShipFulfilment.Serve(server, d.ship)
	api.CancelFulfilment.Serve(server, d.cancel)
	api.BulkFulfilments.Serve(server, d.bulk)
}

func (d *dock) get(ctx context.Context, req api.FulfilmentRequest) (api.Fulfilment, error) {
	found, err := fulfilments.Read(ctx, d.db, req.FulfilmentID)
	f := found[req.FulfilmentID]
	if err == nil && !f.opened() {
		err = notFound(req.FulfilmentID)
	}
	return f.Fulfilment, err
}

func notFound(id contract.FulfilmentID) *api.Problem {
	return api.Refuse(http.StatusNotFound, "there is no fulfilment %.80s", id)
}
