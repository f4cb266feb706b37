package service

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
)

func TestBesideTheGatewayTheListenAddressIsTheGatewaysAlone(t *testing.T) {
	t.Parallel()
	addresses := func(names ...contract.Service) (all []Address) {
		var services []Definition
		for _, name := range names {
			services = append(services, Define(name, func(*Runtime, struct{}) error { return nil }))
		}
		instances, err := configure(Environment{
			"MILLRACE_INTERNAL_TOKEN": "0123456789abcdef", "MILLRACE_BROKER_URLS": "amqp://127.0.0.1",
			"MILLRACE_DATABASE_URL": "postgres://127.0.0.1/db",
			"MILLRACE_LISTEN":       "127.0.0.1:1", "MILLRACE_PAYMENT_LISTEN": "127.0.0.1:2",
		}, services)
		require.NoError(t, err)
		for _, in := range instances {
			all = append(all, in.shared.Listen)
		}
		return all
	}
	assert.Equal(t, []Address{"127.0.0.1:1"}, addresses(contract.OrderService))
	assert.Equal(t, []Address{"", "127.0.0.1:1", "127.0.0.1:2"},
		addresses(contract.OrderService, contract.GatewayService, contract.PaymentService))
}

func TestAStopDuringStartUpIsNotBlamedOnTheDatabase(t *testing.T) {
	t.Parallel()
	setting := database{URL: "postgres://127.0.0.1/db"}
	db, err := setting.open(t.Context(), contract.OrderService)
	require.NoError(t, err)
	defer db.Close()
	stopped, stop := context.WithCancel(t.Context())
	stop()
	err = setting.await(stopped, db, func(err error) { t.Errorf("it reports a wait: %v", err) })
	assert.ErrorIs(t, err, context.Canceled)
}

func TestTheServicesBehindTheGatewayServeUntilItHasDrained(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	wired := make(chan *Runtime, 1)
	behind := Define("behind", func(rt *Runtime, _ struct{}) error {
		wired <- rt
		return nil
	})
	gateway := Define(contract.GatewayService, func(rt *Runtime, _ struct{}) error {
		rt.Go("outlast the requests", func(working context.Context) error {
			other := <-wired
			stop()
			<-working.Done()
			assert.NoError(t, other.draining.Err())
			return nil
		})
		return nil
	})
	require.NoError(t, Run(ctx, Environment{
		"MILLRACE_INTERNAL_TOKEN": "0123456789abcdef", "MILLRACE_LISTEN": "127.0.0.1:0", "MILLRACE_BEHIND_LISTEN": "127.0.0.1:0",
	}, behind, gateway))
}
