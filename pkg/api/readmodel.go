package api

import (
	"net/http"

	"github.com/millrace/millrace/pkg/contract"
)

// RebuildReadModel does one page of a rebuild, so that no request runs for long.
var RebuildReadModel = endpoint[RebuildRequest, RebuiltPage](Route{
	ID: "rebuildReadModel", Method: http.MethodPost, Path: "/ops/read-model/rebuild",
	Tag: "Operations", Role: Operator, Service: contract.TrackingService,
	Summary: "Rebuild a page of the read model",
	Description: "Makes the read model match the order service, while orders keep flowing. " +
		"Repeat with `next_cursor` until there is none, as `millrace rebuild` does.",
})

// RebuildRequest is the request of RebuildReadModel.
type RebuildRequest struct {
	Page
}

// Rebuilt is what a rebuild found.
type Rebuilt struct {
	Checked  int `json:"checked" doc:"Orders compared with the order service."`
	Repaired int `json:"repaired" doc:"Of those, the ones that were missing, behind or damaged."`
	Removed  int `json:"removed" doc:"Rows of orders that the order service does not have."`
}

// RebuiltPage is the outcome of one page.
type RebuiltPage struct {
	Rebuilt
	Total int `json:"total" doc:"How many orders there are in all, for showing progress."`
	More
}
