// Package fulfilment is the warehouse's side of Millrace, and settles a cancel
// against a shipment.
//
// The warehouse is a client: it lists what is OPEN, and says what it has done.
// Until it accepts an order, a cancel wins at once. After that the parcel may
// already be on a lorry, so a cancel is only a request, and the warehouse's next
// word decides. Either way the order service hears one outcome, Shipped or
// FulfilmentCancelled, and hears it again whenever it asks.
//
// The rules are in fulfilment.go.
package fulfilment

import (
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
	"github.com/millrace/millrace/pkg/service"
)

// Service is the fulfilment service. It has no settings of its own.
var Service = service.Define(contract.FulfilmentService, wire)

// dock is the running service.
type dock struct {
	db       *pgxpool.Pool
	group    *bus.Group[*unit]
	arrivals *arrivals
	draining <-chan struct{}
}

func wire(rt *service.Runtime, _ struct{}) error {
	d := &dock{db: rt.DB, draining: rt.Draining()}
	d.arrivals = pg.NewWatcher(d.readOccupied)
	d.group = bus.NewGroup(rt.Bus, func() *unit { return &unit{Rows: fulfilments.Rows(), arrivals: d.arrivals} })
	d.group.Consume(func(u *unit, in bus.Delivery) { u.Need(idOf(in.OrderID)) }, handle)
	d.routes(rt.API)
	return nil
}
