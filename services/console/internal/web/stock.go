package web

import (
	"io"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

const importPath = "/stock/import"

func listStock(v *visit) (view, error) {
	list, err := api.ListStock.Call(v.Context(), v.api, api.ListStockRequest{Prefix: v.field("q"), Shortfall: v.field("short") != "", Page: v.page()})
	return view{template: "stock", Title: "Stock", Section: "stock", Data: list}, err
}

// sku is in the query, where any text is safe from being read as a path.
func (v *visit) sku() contract.SKU { return contract.SKU(v.URL.Query().Get("sku")) }

type item struct {
	api.Stock
	api.StockMovementList
}

func showItem(v *visit) (view, error) {
	var it item
	var err error
	if it.StockMovementList, err = api.ListStockMovements.Call(v.Context(), v.api, api.ListStockMovementsRequest{SKU: v.sku(), Page: v.page()}); err == nil {
		it.Stock, err = api.GetStock.Call(v.Context(), v.api, api.StockRequest{SKU: v.sku()})
	}
	return view{template: "item", Title: string(it.SKU), Section: "stock", Data: it}, err
}

var itemForms = forms{
	"count": func(v *visit) (result, error) {
		onHand, err := v.whole("on_hand")
		if err == nil {
			_, err = api.SetStock.Call(v.Context(), v.api, api.SetStockRequest{SKU: v.sku(), Body: api.StockCount{OnHand: onHand}})
		}
		return done("Count saved."), err
	},
	"adjust": func(v *visit) (result, error) {
		delta, err := v.whole("delta")
		if err == nil {
			_, err = api.AdjustStock.Call(v.Context(), v.api, api.AdjustStockRequest{
				Idempotent: v.once(), Body: api.StockAdjustment{SKU: v.sku(), Delta: delta, Reason: v.field("reason")},
			})
		}
		return done("Stock adjusted."), err
	},
}

func showImport(*visit) (view, error) { return importView(nil), nil }

func importView(report *api.StockImport) view {
	return view{template: "import", Title: "Import stock", Section: "stock", Data: report}
}

var importForms = forms{"preview": importStock, "import": importStock}

func importStock(v *visit) (result, error) {
	file, _, err := v.FormFile("file")
	if err != nil {
		return result{}, api.Invalid("file", "choose a CSV file")
	}
	defer file.Close()
	request := api.ImportStockRequest{
		DryRun: v.field("do") == "preview", SKUColumn: v.field("sku_column"), CountColumn: v.field("count_column"),
		Location: v.field("location"), NegativeAsZero: v.field("negative_as_zero") != "",
	}
	if request.RawBody, err = io.ReadAll(file); err != nil {
		return result{}, err
	}
	report, err := api.ImportStock.Call(v.Context(), v.api, request)
	return result{show: new(importView(&report))}, err
}
