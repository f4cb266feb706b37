package web

import (
	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

func listStock(v *visit) (view, error) {
	list, err := api.ListStock.Call(v.Context(), v.api, api.ListStockRequest{
		Prefix: v.field("q"), Shortfall: v.field("short") != "", Page: v.page(),
	})
	return view{template: "stock", Title: "Stock", Section: "stock", Data: list}, err
}

// sku is in the query, where any text is safe from being read as a path.
func (v *visit) sku() contract.SKU { return contract.SKU(v.URL.Query().Get("sku")) }

type item struct {
	api.Stock
	api.StockMovementList
}

func showItem(v *visit) (view, error) {
	movements, err := api.ListStockMovements.Call(v.Context(), v.api, api.ListStockMovementsRequest{
		SKU: v.sku(), Page: v.page(),
	})
	if err != nil {
		return view{}, err
	}
	stock, err := api.GetStock.Call(v.Context(), v.api, api.StockRequest{SKU: v.sku()})
	return view{template: "item", Title: string(stock.SKU), Section: "stock", Data: item{stock, movements}}, err
}

var itemForms = forms{"count": countStock, "adjust": adjustStock}

func countStock(v *visit) (result, error) {
	onHand, err := v.whole("on_hand")
	if err != nil {
		return result{}, err
	}
	_, err = api.SetStock.Call(v.Context(), v.api, api.SetStockRequest{
		SKU: v.sku(), Body: api.StockCount{OnHand: onHand},
	})
	return done("Count saved."), err
}

func adjustStock(v *visit) (result, error) {
	delta, err := v.whole("delta")
	if err != nil {
		return result{}, err
	}
	_, err = api.AdjustStock.Call(v.Context(), v.api, api.AdjustStockRequest{
		Idempotent: v.once(), Body: api.StockAdjustment{SKU: v.sku(), Delta: delta, Reason: v.field("reason")},
	})
	return done("Stock adjusted."), err
}
