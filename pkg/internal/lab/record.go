package lab

import (
	"sync"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// Record is what the clients did and were told. Nothing in it is read back from
// the system. Look at it only while no client is at work.
type Record struct {
	// Loaded is the units that each SKU began with.
	Loaded map[contract.SKUKey]int64
	// Purchases are the orders that were answered 202.
	Purchases map[contract.OrderID]Purchase
	// Shipped are the orders whose parcels left the warehouse.
	Shipped map[contract.OrderID]bool
	// ForeignIntents are the IDs of those that another shop made at the same provider.
	ForeignIntents map[string]bool
	// Refused counts the orders that were refused for certain.
	Refused int

	// withheld are the orders that the warehouse cancelled.
	withheld map[contract.OrderID]bool
	mu       sync.Mutex
}

// Purchase is an accepted order, as its buyer knows it.
type Purchase struct {
	contract.Checkout
	// Cancelled is set if a cancel was answered 202.
	Cancelled bool
	// refunds are those that were answered 202.
	refunds []api.NewRefund
}

// NewRecord makes an empty record.
func NewRecord() *Record {
	return &Record{
		Loaded: map[contract.SKUKey]int64{}, Purchases: map[contract.OrderID]Purchase{},
		Shipped: map[contract.OrderID]bool{}, withheld: map[contract.OrderID]bool{},
		ForeignIntents: map[string]bool{},
	}
}

func (r *Record) note(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *Record) amend(id contract.OrderID, change func(*Purchase)) {
	r.note(func() {
		purchase := r.Purchases[id]
		change(&purchase)
		r.Purchases[id] = purchase
	})
}

func (r *Record) noteWork(id contract.OrderID, action api.FulfilmentAction) {
	r.note(func() {
		switch action {
		case api.ActionShip:
			r.Shipped[id] = true
		case api.ActionCancel:
			r.withheld[id] = true
		}
	})
}

// total is what the buyer agreed to pay, by the buyer's own arithmetic.
func (p Purchase) total() contract.Minor {
	total := p.ShippingMinor + p.TaxMinor - p.DiscountMinor
	for _, line := range p.Lines {
		total += line.Total()
	}
	return total
}

func (p Purchase) refunded() (sum contract.Minor) {
	for _, refund := range p.refunds {
		sum += refund.AmountMinor
	}
	return sum
}

// wanted is how many units of each SKU were asked for, in all.
func (r *Record) wanted() map[contract.SKUKey]int64 {
	units := map[contract.SKUKey]int64{}
	for _, purchase := range r.Purchases {
		for _, line := range purchase.Lines {
			units[line.SKU.Key()] += line.Qty
		}
	}
	return units
}
