package inventory

import (
	"context"
	"errors"
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/idempotency"
	"github.com/millrace/millrace/pkg/pg"
)

var (
	stocks       = pg.NewTable[contract.SKUKey, Stock]("stock", "sku_key")
	reservations = pg.NewTable[contract.OrderID]("reservations", "order_id",
		pg.Text("state", func(r Reservation) api.ReservationState { return r.State }),
		pg.Time("expires_at", func(r Reservation) time.Time { return r.ExpiresAt }),
	)
)

// shelf is the stock that one transaction works on, and the history that it adds.
//
// Every transaction locks all its SKUs in one statement, in key order, after any
// other rows. So checkouts, sweeps, counts and imports cannot deadlock.
type shelf struct {
	*pg.Rows[contract.SKUKey, Stock]
	movements []movement
}

func (s *shelf) Save(tx *pg.Tx) error {
	saveMovements(tx, s.movements)
	return s.Rows.Save(tx)
}

// getOrNew returns the SKU's stock, or that of a SKU which is about to be added.
func (s *shelf) getOrNew(key contract.SKUKey, sku contract.SKU) (stock Stock, found bool) {
	if stock, found = s.Get(key); !found {
		stock.SKU = sku.Trim()
	}
	return stock, found
}

// unit is what one transaction of messages, sweeps and adjustments works on.
type unit struct {
	keys         *idempotency.Keys
	reservations *pg.Rows[contract.OrderID, Reservation]
	shelf        shelf
	// followUps is the orders whose SKUs are known only from their reservation.
	followUps []contract.OrderID
}

func newUnit() *unit {
	return &unit{keys: idempotency.NewKeys(), reservations: reservations.Rows(), shelf: shelf{Rows: stocks.Rows()}}
}

func (u *unit) need(id contract.OrderID, input contract.Message) {
	u.reservations.Need(id)
	reserve, first := input.(contract.ReserveStock)
	if !first {
		u.followUps = append(u.followUps, id)
	}
	for _, item := range reserve.Items {
		u.shelf.Need(item.SKU.Key())
	}
}

func (u *unit) Load(ctx context.Context, tx *pg.Tx) error {
	err := errors.Join(u.keys.Load(ctx, tx), u.reservations.Load(ctx, tx))
	if err == nil && len(u.followUps) > 0 {
		err = tx.Flush(ctx) // to learn their SKUs
	}
	if err != nil {
		return err
	}
	for _, id := range u.followUps {
		r, _ := u.reservations.Get(id)
		for _, line := range r.Lines {
			u.shelf.Need(line.Key)
		}
	}
	return u.shelf.Load(ctx, tx)
}

func (u *unit) Save(tx *pg.Tx) error {
	return errors.Join(u.keys.Save(tx), u.reservations.Save(tx), u.shelf.Save(tx))
}

// record gathers what the rules need for an input, as earlier steps have left it.
func (u *unit) record(id contract.OrderID, input contract.Message) Record {
	reservation, _ := u.reservations.Get(id)
	reserve, _ := input.(contract.ReserveStock)
	skus := max(len(reservation.Lines), len(reserve.Items))
	r := Record{Reservation: reservation, Stock: make(map[contract.SKUKey]Stock, skus)}
	add := func(key contract.SKUKey) {
		if stock, found := u.shelf.Get(key); found {
			r.Stock[key] = stock
		}
	}
	for _, line := range reservation.Lines {
		add(line.Key)
	}
	for _, item := range reserve.Items {
		add(item.SKU.Key())
	}
	return r
}

func (u *unit) put(id contract.OrderID, r Record) {
	u.reservations.Put(id, r.Reservation)
	for _, line := range r.Lines {
		u.shelf.Put(line.Key, r.Stock[line.Key])
	}
	for _, m := range r.movements {
		m.OrderID = id
		u.shelf.movements = append(u.shelf.movements, m)
	}
}
