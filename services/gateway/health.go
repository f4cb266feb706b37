package gateway

import (
	"context"
	"errors"
	"net/http"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// checkServices makes the gateway ready while an order can be placed.
func (g *gateway) checkServices() {
	orders := g.readinessOf(contract.OrderService, 2*time.Second)
	g.rt.Require(string(contract.OrderService), isAnswering(orders))
	g.rt.Prefer("broker", func(context.Context) error {
		health, err := orders()
		if err == nil && health.Status != api.Healthy { // the broker is all that it can do without
			err = errors.New("the order service is degraded")
		}
		return err
	})
	for _, name := range append(contract.Consumers(), contract.ConsoleService) {
		if name != contract.OrderService {
			// Briefly, or a hung read model would make the gateway miss its own probe.
			g.rt.Prefer(string(name), isAnswering(g.readinessOf(name, 750*time.Millisecond)))
		}
	}
}

func isAnswering(readiness func() (api.Health, error)) func(context.Context) error {
	return func(context.Context) error {
		_, err := readiness()
		return err
	}
}

// readinessOf asks past the breakers, to tell what is true now. Anyone may call
// /readyz, so callers share the question that is already on its way.
func (g *gateway) readinessOf(name contract.Service, patience time.Duration) func() (api.Health, error) {
	pool := g.lane(string(name), name, g.MaxInFlight).client.Transport()
	client := api.Client{URL: g.rt.Shared.URL(name), HTTP: &http.Client{Transport: pool, Timeout: patience}}
	var asking singleflight.Group
	return func() (api.Health, error) {
		health, err, _ := asking.Do("", func() (any, error) {
			return api.GetReadiness.Call(g.draining, client, api.None{})
		})
		return health.(api.Health), err
	}
}
