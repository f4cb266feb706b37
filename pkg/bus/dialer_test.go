package bus

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/millrace/millrace/pkg/testbed"
)

func TestASessionThatWasCutWhileBeingSetUpIsNotHandedOut(t *testing.T) {
	d := newDialer(Config{BrokerURLs: []string{testbed.Broker(t).URL}, Log: slog.New(slog.DiscardHandler)}, "test")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	s, err := d.dial(ctx, func(*session) error {
		stop()
		return nil
	})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Nil(t, s)
}
