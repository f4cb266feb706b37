package sandbox

import (
	"context"
	"crypto/rand"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stripe/stripe-go/v85"

	"github.com/millrace/millrace/pkg/sandboxapi"
)

func once(kind sandboxapi.FaultKind) sandboxapi.Controls {
	return sandboxapi.Controls{Faults: []sandboxapi.Fault{
		{Kind: kind, Operations: []sandboxapi.Operation{sandboxapi.Confirm}, Times: 1},
	}}
}

func TestAFaultLeavesTheLedgerAndTheKeyAsItSays(t *testing.T) {
	r := start(t, nil)
	for kind, want := range map[sandboxapi.FaultKind]struct{ acts, keyWorks bool }{
		sandboxapi.Unavailable: {acts: false, keyWorks: true},
		sandboxapi.Error:       {acts: false, keyWorks: false},
		sandboxapi.ErrorAfter:  {acts: true, keyWorks: false},
		sandboxapi.DropAfter:   {acts: true, keyWorks: true},
	} {
		r.set(once(kind))
		id, key := r.create(sandboxapi.CardVisa), rand.Text()
		_, err := r.confirm(id, key)
		require.Error(t, err, kind)
		assert.Equal(t, want.acts, r.read(id).Status == held, kind)
		_, err = r.confirm(id, key)
		assert.Equal(t, want.keyWorks, err == nil, "%s: %v", kind, err)
		assert.Equal(t, 1, r.stats().Faults[kind])
	}

	r.set(once(sandboxapi.Late))
	id := r.create(sandboxapi.CardVisa)
	_, err := r.confirm(id, rand.Text())
	require.ErrorContains(t, err, "504")
	require.Eventually(t, func() bool { return r.read(id).Status == held }, patience, tick)
}

func TestAHangingRequestActsOnlyIfItsCallerIsStillThere(t *testing.T) {
	r := start(t, nil)
	send := func(ctx context.Context, kind sandboxapi.FaultKind) (string, <-chan error) {
		id, ended := r.create(sandboxapi.CardVisa), make(chan error, 1)
		r.set(once(kind))
		struck := r.stats().Faults[kind]
		go func() {
			_, err := r.V1PaymentIntents.Confirm(ctx, id, confirmation(rand.Text()))
			ended <- err
		}()
		require.Eventually(t, func() bool { return r.stats().Faults[kind] > struck }, patience, tick)
		return id, ended
	}

	for kind, want := range map[sandboxapi.FaultKind]stripe.PaymentIntentStatus{
		sandboxapi.Hang: needsConfirmation, sandboxapi.TimeoutAfter: held,
	} {
		ctx, giveUp := context.WithCancel(t.Context())
		id, ended := send(ctx, kind)
		giveUp()
		require.ErrorIs(t, <-ended, context.Canceled)
		require.Eventually(t, func() bool { return r.stats().InFlight == 0 }, patience, tick)
		assert.Equal(t, want, r.read(id).Status, kind)
	}

	id, ended := send(t.Context(), sandboxapi.Hang)
	r.set(sandboxapi.Controls{})
	require.NoError(t, <-ended)
	assert.Equal(t, held, r.read(id).Status)
}

func TestAKeyInUseGets409(t *testing.T) {
	r := start(t, nil)
	id, ended := r.create(sandboxapi.CardVisa), make(chan error, 2)
	r.set(sandboxapi.Controls{LatencyMS: 600_000})
	for range 2 {
		go func() {
			_, err := r.confirm(id, "key")
			ended <- err
		}()
	}
	assert.Equal(t, stripe.ErrorCodeIdempotencyKeyInUse, r.refusal(<-ended, http.StatusConflict).Code)
}

func TestAProviderThatIsDownOrBusyDoesNothing(t *testing.T) {
	r := start(t, nil)
	r.set(sandboxapi.Controls{Down: true})
	_, err := r.V1PaymentIntents.Create(t.Context(), r.params(sandboxapi.CardVisa))
	r.refusal(err, http.StatusServiceUnavailable)

	r.set(sandboxapi.Controls{Rate: 1})
	made := -1
	for err = nil; err == nil; made++ {
		require.Less(t, made, 100)
		_, err = r.V1PaymentIntents.Create(t.Context(), r.params(sandboxapi.CardVisa))
	}
	assert.Equal(t, stripe.ErrorCodeRateLimit, r.refusal(err, http.StatusTooManyRequests).Code)
	ledger, err := r.control.Ledger(t.Context(), "")
	require.NoError(t, err)
	assert.Len(t, ledger, made)

	stats, err := r.control.ResetStats(t.Context())
	require.NoError(t, err)
	assert.Equal(t, made+2, stats.Total())
	assert.Equal(t, 1, stats.RateLimited)
	assert.Zero(t, r.stats().Total())
}
