package web

import (
	"fmt"
	"io"

	"github.com/millrace/millrace/pkg/api"
)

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
		return result{}, fmt.Errorf("read the uploaded file: %w", err)
	}
	report, err := api.ImportStock.Call(v.Context(), v.api, request)
	return result{show: new(importView(&report))}, err
}
