package downstream_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/downstream"
)

// These tests run on synctest's clock, so their sleeps are exact and take no time.

var errBroken = errors.New("broken")

func run(ctx context.Context, c *downstream.Client, fn func(context.Context) error) error {
	_, err := downstream.Call(ctx, c, func(ctx context.Context) (struct{}, error) { return struct{}{}, fn(ctx) })
	return err
}

func succeed(context.Context) error { return nil }
func fail(context.Context) error    { return errBroken }

func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

// start runs a hanging call in the background, until it times out or is stopped.
func start(t *testing.T, c *downstream.Client) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _ = run(ctx, c, hang) }()
	synctest.Wait()
	return func() { cancel(); synctest.Wait() }
}

func TestTheBreakerCountsCallsAndNotAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := downstream.New(downstream.Config{Name: "x", Attempts: 3, BreakAfter: 2}, nil)
		attempts := 0
		counted := func(context.Context) error { attempts++; return errBroken }

		require.ErrorIs(t, run(t.Context(), c, counted), errBroken)
		assert.Zero(t, c.OpenFor())
		require.ErrorIs(t, run(t.Context(), c, counted), errBroken)

		err := run(t.Context(), c, counted)
		require.ErrorIs(t, err, downstream.ErrBreakerOpen)
		wait, notSent := downstream.NotSent(err)
		assert.True(t, notSent)
		assert.Equal(t, time.Second, wait)
		assert.Equal(t, 6, attempts)
	})
}

func TestRetriesBackOffWithJitter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := downstream.New(downstream.Config{Name: "x", Attempts: 4, Backoff: time.Second}, nil)
		var at []time.Time
		_ = run(t.Context(), c, func(context.Context) error { at = append(at, time.Now()); return errBroken })

		require.Len(t, at, 4)
		for i, pause := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
			assert.InEpsilon(t, pause, at[i+1].Sub(at[i]), 0.5)
		}
		assert.NotEqual(t, 7*time.Second, at[3].Sub(at[0]))
	})
}

func TestADefiniteAnswerIsNotRetriedAndOpensNoBreaker(t *testing.T) {
	c := downstream.New(downstream.Config{Name: "x", Attempts: 3, BreakAfter: 1}, nil)
	attempts := 0
	err := run(t.Context(), c, func(context.Context) error { attempts++; return downstream.Definite(errBroken) })

	require.ErrorIs(t, err, errBroken)
	assert.Equal(t, 1, attempts)
	assert.Zero(t, c.OpenFor())
}

func TestAFinalFailureIsNotRetriedButOpensTheBreaker(t *testing.T) {
	c := downstream.New(downstream.Config{Name: "x", Attempts: 3, BreakAfter: 1, OpenFor: time.Hour}, nil)
	attempts := 0
	err := run(t.Context(), c, func(context.Context) error { attempts++; return downstream.Final(errBroken) })

	require.ErrorIs(t, err, errBroken)
	assert.Equal(t, 1, attempts)
	assert.Positive(t, c.OpenFor())
}

func TestOpenTimeGrowsWithEachFailedProbeAndResetsOnSuccess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := downstream.New(downstream.Config{Name: "x", Attempts: 2, BreakAfter: 1, MaxOpenFor: 5 * time.Second}, nil)
		attempts := 0
		for _, seconds := range []float64{1, 2, 4, 5, 5} {
			_ = run(t.Context(), c, func(context.Context) error { attempts++; return errBroken })
			require.Equal(t, seconds, c.OpenFor().Seconds())
			time.Sleep(c.OpenFor())
		}
		assert.Equal(t, 2+4, attempts, "a probe is a single attempt")

		require.NoError(t, run(t.Context(), c, succeed))
		_ = run(t.Context(), c, fail)
		assert.Equal(t, time.Second, c.OpenFor())
	})
}

func TestOnlyOneProbeIsOutEvenWhenAnOlderCallEndsMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := downstream.New(downstream.Config{Name: "x", Timeout: 10 * time.Second, BreakAfter: 3}, nil)
		start(t, c)
		for range 3 {
			_ = run(t.Context(), c, fail)
		}
		time.Sleep(5 * time.Second)
		start(t, c) // the probe

		for range 9 { // the older call times out half way through
			time.Sleep(time.Second)
			require.ErrorIs(t, run(t.Context(), c, succeed), downstream.ErrBreakerOpen)
		}
	})
}

func TestACallerWhoHangsUpNeitherOpensNorClosesTheBreaker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := downstream.New(downstream.Config{Name: "x", BreakAfter: 1}, nil)
		start(t, c)()
		require.Zero(t, c.OpenFor())

		_ = run(t.Context(), c, fail)
		time.Sleep(c.OpenFor())
		start(t, c)()
		require.ErrorIs(t, run(t.Context(), c, fail), errBroken, "the next call is the probe")
		assert.Equal(t, 2*time.Second, c.OpenFor())
	})
}

func TestAFullBulkheadRefusesAfterMaxWaitAndOpensNoBreaker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := downstream.New(downstream.Config{Name: "x", Concurrency: 1, MaxWait: time.Second, BreakAfter: 1}, nil)
		stop := start(t, c)
		began := time.Now()

		err := run(t.Context(), c, succeed)
		require.ErrorIs(t, err, downstream.ErrBulkheadFull)
		_, notSent := downstream.NotSent(err)
		assert.True(t, notSent)
		assert.Equal(t, time.Second, time.Since(began))

		stop()
		assert.NoError(t, run(t.Context(), c, succeed))
	})
}

func TestAPanickingProbeLeaksNoPermit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := downstream.New(downstream.Config{Name: "x", Concurrency: 1, BreakAfter: 1}, nil)
		for range 2 {
			require.ErrorContains(t, run(t.Context(), c, func(context.Context) error { panic("boom") }), "boom")
			time.Sleep(c.OpenFor())
		}
		assert.NoError(t, run(t.Context(), c, succeed))
	})
}

func TestEachAttemptHasItsOwnTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := downstream.New(downstream.Config{Name: "x", Attempts: 2}, nil)
		err := run(t.Context(), c, hang)
		require.ErrorIs(t, err, downstream.ErrTimeout)
		_, notSent := downstream.NotSent(err)
		assert.False(t, notSent)

		attempts := 0
		assert.NoError(t, run(t.Context(), c, func(ctx context.Context) error {
			if attempts++; attempts == 1 {
				return hang(ctx)
			}
			return ctx.Err()
		}))
	})
}

func TestClientsThatShareARateStayWithinItRetriesIncluded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rate := downstream.NewRate(10)
		var attempts atomic.Int32
		var calls sync.WaitGroup
		began := time.Now()
		for _, name := range []string{"a", "b"} {
			c := downstream.New(downstream.Config{
				Name: name, Rate: rate, MaxWait: time.Minute, Attempts: 2, BreakAfter: 99,
			}, nil)
			for range 10 {
				calls.Go(func() { _ = run(t.Context(), c, func(context.Context) error { attempts.Add(1); return errBroken }) })
			}
		}
		calls.Wait()
		assert.EqualValues(t, 40, attempts.Load())
		assert.Equal(t, 3900*time.Millisecond, time.Since(began))

		impatient := downstream.New(downstream.Config{Name: "c", Rate: rate}, nil)
		assert.ErrorIs(t, run(t.Context(), impatient, succeed), downstream.ErrRateLimited)
	})
}

func TestMetricsFollowTheBreakerWithoutCallsAndLeaveOnClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reg := prometheus.NewRegistry()
		c := downstream.New(downstream.Config{Name: "x", BreakAfter: 1}, reg)
		stateIs := func(value string) error {
			return testutil.GatherAndCompare(reg, strings.NewReader(`
# HELP millrace_downstream_breaker_state State of the circuit breaker: 0 closed, 1 half-open, 2 open.
# TYPE millrace_downstream_breaker_state gauge
millrace_downstream_breaker_state{downstream="x"} `+value+"\n"), "millrace_downstream_breaker_state")
		}
		require.NoError(t, stateIs("0"))
		_ = run(t.Context(), c, fail)
		require.NoError(t, stateIs("2"))
		time.Sleep(time.Second)
		require.NoError(t, stateIs("1"))

		c.Close()
		left, err := reg.Gather()
		require.NoError(t, err)
		assert.Empty(t, left)
	})
}
