package console

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// freshFor is how long a reading is shared, so that polling costs the same however many poll.
	freshFor = 200 * time.Millisecond
	// gaugePatience is how long after a measurement began its readers stop waiting for it.
	gaugePatience = 1500 * time.Millisecond
	// measureTimeout ends the measurement itself, which may include a slow dial.
	measureTimeout = 10 * time.Second
)

var errNoAnswer = errors.New("no answer yet")

// gauge is a figure from something that may be down or frozen. One measurement
// runs at a time, and it outlives those who wait for it.
type gauge[T any] struct {
	lifetime context.Context //nolint:containedctx // the service's own lifetime
	measure  func(context.Context) (T, error)

	mu      sync.Mutex
	last    T
	current *measurement
}

type measurement struct {
	began time.Time
	done  chan struct{}
	// These are guarded by the gauge's lock.
	freshUntil time.Time
	err        error
}

// stale is never true of a measurement that is still under way.
func (m *measurement) stale() bool { return !m.freshUntil.IsZero() && time.Now().After(m.freshUntil) }

// read returns a fresh value, or the last known one with the reason that it is not fresh.
func (g *gauge[T]) read() (T, error) { return g.begin()() }

// begin is the first half of read: it starts a measurement if one is due. The second half waits for it.
func (g *gauge[T]) begin() (await func() (T, error)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.current == nil || g.current.stale() {
		g.current = &measurement{began: time.Now(), done: make(chan struct{}), err: errNoAnswer}
		go g.run(g.current)
	}
	m := g.current

	return func() (T, error) {
		select {
		case <-m.done:
		case <-time.After(time.Until(m.began.Add(gaugePatience))):
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		return g.last, m.err
	}
}

func (g *gauge[T]) run(m *measurement) {
	defer close(m.done)
	ctx, cancel := context.WithTimeout(g.lifetime, measureTimeout)
	defer cancel()
	value, err := g.measure(ctx)

	g.mu.Lock()
	defer g.mu.Unlock()
	m.err, m.freshUntil = err, time.Now().Add(freshFor)
	if err == nil {
		g.last = value
	}
}

// expire makes the next reader measure again.
func (g *gauge[T]) expire() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.current = nil
}
