package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/millrace/millrace/pkg/contract"
)

// Run runs services until ctx ends or one fails, and then drains them. If any
// setting is wrong it starts none, and reports them all.
func Run(ctx context.Context, env Environment, services ...Definition) error {
	instances, err := configure(env, services)
	if err != nil {
		return err
	}
	all, ctx := errgroup.WithContext(ctx)
	for _, in := range instances {
		all.Go(func() error {
			if err := in.run(ctx); err != nil && !errors.Is(err, context.Canceled) {
				return fmt.Errorf("%s: %w", in.Name, err)
			}
			return nil
		})
	}
	return all.Wait()
}

// Check reports the wrong settings that [Run] would, and connects to nothing.
func Check(env Environment, services ...Definition) error {
	_, err := configure(env, services)
	return err
}

func configure(env Environment, services []Definition) ([]instance, error) {
	instances, faults := make([]instance, len(services)), make([]error, len(services))
	hasGateway := slices.ContainsFunc(services, func(d Definition) bool { return d.Name == contract.GatewayService })
	for i, d := range services {
		own := env
		if hasGateway && d.Name != contract.GatewayService { // an address has room for one
			own = env.without("LISTEN")
		}
		instances[i], faults[i] = d.instance(own)
	}
	return instances, wrongSettings(faults)
}
