package lab

import (
	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// checkStock works out each shelf from what was loaded, shipped and returned.
func (c *checker) checkStock(stock []api.Stock) {
	gone := map[contract.SKUKey]int64{}
	for id := range c.Shipped {
		for _, line := range c.Purchases[id].Lines {
			gone[line.SKU.Key()] += line.Qty
		}
		for _, refund := range c.Purchases[id].refunds {
			for _, item := range refund.Restock {
				gone[item.SKU.Key()] -= item.Qty
			}
		}
	}
	shelves := map[contract.SKUKey]api.Stock{}
	for _, shelf := range stock {
		shelves[shelf.SKU.Key()] = shelf
	}
	for sku, loaded := range c.Loaded {
		switch left, s := loaded-gone[sku], shelves[sku]; {
		case left < 0:
			c.breach(Oversold, string(sku), "%d were loaded, and %d sold", loaded, gone[sku])
		case s.OnHand != left || s.Available != left || s.Reserved != 0 || s.Committed != 0:
			c.breach(WrongStock, string(sku), "%d should be left, but it has %s", left, DescribeStock(s))
		}
	}
}
