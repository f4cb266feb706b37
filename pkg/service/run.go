package service

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"
)

// Run runs services until ctx ends or one fails, and then drains them. If any
// setting is wrong it starts none, and reports them all.
func Run(ctx context.Context, env Environment, services ...Definition) error {
	instances, err := configure(env, services)
	if err != nil {
		return err
	}
	all, ctx := errgroup.WithContext(ctx)
	// The gateway drains first, since its last requests need the services behind it.
	behind, gatewayDone := context.WithCancel(context.WithoutCancel(ctx))
	defer gatewayDone()
	for _, in := range instances {
		all.Go(func() error {
			lifetime := ctx
			if in.isGateway() {
				defer gatewayDone()
			} else if in.isBehindGateway(services) {
				lifetime = behind
			}
			if err := in.run(lifetime); err != nil && !errors.Is(err, context.Canceled) {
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
	for i, d := range services {
		own := env
		if d.isBehindGateway(services) { // an address has room for one
			own = env.without("LISTEN")
		}
		instances[i], faults[i] = d.instance(own)
	}
	return instances, wrongSettings(faults)
}
