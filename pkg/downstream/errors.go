package downstream

import (
	"errors"
	"fmt"
	"time"

	"github.com/failsafe-go/failsafe-go/bulkhead"
	"github.com/failsafe-go/failsafe-go/circuitbreaker"
	"github.com/failsafe-go/failsafe-go/ratelimiter"
	"github.com/failsafe-go/failsafe-go/timeout"
)

// Why a call was never sent. Match them with errors.Is, or all three with [NotSent].
var (
	ErrBreakerOpen  = circuitbreaker.ErrOpen
	ErrBulkheadFull = bulkhead.ErrFull
	ErrRateLimited  = ratelimiter.ErrExceeded
)

// ErrTimeout means that the last attempt ran out of time. It may still take effect.
var ErrTimeout = timeout.ErrExceeded

// Definite marks err as the downstream's considered answer, such as a declined
// card: it is not retried, and shows the breaker that the downstream is alive.
func Definite(err error) error {
	if err == nil {
		return nil
	}
	return definiteError{err}
}

func isDefinite(err error) bool {
	_, ok := errors.AsType[definiteError](err)
	return ok
}

type definiteError struct{ error }

func (e definiteError) Unwrap() error { return e.error }

// Final marks err as a failure that an early retry would not mend, such as a
// rejected key or a spent quota: it is not retried, but counts towards the breaker.
func Final(err error) error {
	if err == nil {
		return nil
	}
	return finalError{err}
}

type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// NotSent reports whether err means that no attempt was made at all, and if so
// how long to wait before trying again.
func NotSent(err error) (wait time.Duration, ok bool) {
	refused, ok := errors.AsType[refusedError](err)
	return refused.wait, ok
}

type refusedError struct {
	name  string
	cause error
	wait  time.Duration
}

func (e refusedError) Error() string { return fmt.Sprintf("not calling %s: %v", e.name, e.cause) }
func (e refusedError) Unwrap() error { return e.cause }
