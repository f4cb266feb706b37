package inventory

import (
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// Stock is one SKU's figures.
//
// Reserved and Committed are always the sums over live reservations, whatever a
// count says. So when a count leaves less than is promised, a release first
// closes the shortfall, and no unit is freed that is not there.
type Stock struct {
	// SKU is the first spelling that was seen.
	SKU       contract.SKU `json:"sku"`
	OnHand    int64        `json:"on_hand"`
	Reserved  int64        `json:"reserved"`
	Committed int64        `json:"committed"`
	// CountedAt is when the newest count was taken.
	CountedAt time.Time `json:"counted_at,omitzero"`
}

// Available is what can still be held.
func (s Stock) Available() int64 { return max(s.OnHand-s.Reserved-s.Committed, 0) }

func (s Stock) view() api.Stock {
	return api.Stock{
		SKU: s.SKU, OnHand: s.OnHand, Reserved: s.Reserved, Committed: s.Committed,
		Available: s.Available(), Shortfall: max(s.Reserved+s.Committed-s.OnHand, 0),
	}
}

// movement is a line of a SKU's history.
type movement struct {
	api.StockMovement
	key contract.SKUKey
	// units is what came into the warehouse or left it. It differs from Delta
	// when on_hand was already zero, or a count had already missed the units.
	units int64
}

// move brings units in or, if negative, takes them out.
func (s *Stock) move(kind api.MovementKind, units int64, at time.Time) movement {
	onHand := s.OnHand + units
	if kind == api.MovementShipment && at.Before(s.CountedAt) {
		onHand = s.OnHand // the count overtook the news of this shipment
	}
	m := s.setOnHand(kind, onHand, at)
	m.units = units
	return m
}

// recount takes a count made earlier, and adds what has come and gone since.
func (s *Stock) recount(kind api.MovementKind, counted int64, at time.Time, movedSince int64) movement {
	s.CountedAt = at
	return s.setOnHand(kind, counted+movedSince, at)
}

func (s *Stock) setOnHand(kind api.MovementKind, onHand int64, at time.Time) movement {
	before := s.OnHand
	s.OnHand = max(onHand, 0)
	return movement{StockMovement: api.StockMovement{At: at, Kind: kind, Delta: s.OnHand - before, OnHand: s.OnHand}}
}
