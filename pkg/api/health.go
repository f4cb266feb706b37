package api

import (
	"net/http"

	"github.com/millrace/millrace/pkg/contract"
)

// Every service answers these for itself.
var (
	GetHealth = endpoint[None, Health](Route{
		ID: "getHealth", Method: http.MethodGet, Path: "/healthz", Tag: "Health", Role: Public,
		Service: contract.GatewayService,
		Summary: "Is the process alive?",
	})
	GetReadiness = endpoint[None, Health](Route{
		ID: "getReadiness", Method: http.MethodGet, Path: "/readyz", Tag: "Health", Role: Public,
		Service: contract.GatewayService,
		Summary: "Can it take requests?",
		Description: "503 if an order could not be placed now. " +
			"200 and `degraded` if it could, but something else is down.",
	})
)

// HealthStatus is how a service, or something it depends on, is doing.
type HealthStatus string

// From best to worst.
const (
	Healthy     HealthStatus = "ok"
	Degraded    HealthStatus = "degraded"
	Unavailable HealthStatus = "unavailable"
)

// Health is a service's status, with that of each thing it depends on.
type Health struct {
	Status HealthStatus            `json:"status" enum:"ok,degraded,unavailable"`
	Checks map[string]HealthStatus `json:"checks,omitzero"`
}
