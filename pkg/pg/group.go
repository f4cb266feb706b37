package pg

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	maxGroup = 512
	// groupTimeout turns a frozen database into an outage.
	groupTimeout = 20 * time.Second
	maxConflicts = 10
)

// Unit is what one transaction knows. Steps first tell it what they need, then
// change what it has loaded.
type Unit interface {
	// Load queues the reads. To be safe beside a replica it locks what it reads,
	// always in the same order.
	Load(ctx context.Context, tx *Tx) error
	// Save queues the writes.
	Save(tx *Tx) error
}

// Group commits concurrent steps together, one transaction at a time.
type Group[U Unit] struct {
	pool    *pgxpool.Pool
	newUnit func() U

	mu      sync.Mutex
	waiting []*step[U]
	busy    bool
}

type step[U Unit] struct {
	abandoned func() error
	need      func(U)
	apply     func(U) error
	verdict   error
	done      chan error
}

// NewGroup makes a group that calls newUnit for each transaction.
func NewGroup[U Unit](pool *pgxpool.Pool, newUnit func() U) *Group[U] {
	return &Group[U]{pool: pool, newUnit: newUnit}
}

// Do runs a step in the next transaction, and returns once that has ended.
//
// Steps run in the order they came, and each sees what those before it changed.
// Both functions may be called more than once, with a new unit, so they must
// have no effect but on the unit and on results that they overwrite. They must
// not block. An error from apply fails only this step; see also [Refuse].
func (g *Group[U]) Do(ctx context.Context, need func(U), apply func(U) error) error {
	s := &step[U]{abandoned: ctx.Err, need: need, apply: apply, done: make(chan error, 1)}
	g.mu.Lock()
	g.waiting = append(g.waiting, s)
	if !g.busy {
		g.busy = true
		go g.work()
	}
	g.mu.Unlock()
	return <-s.done // whatever ctx does, since apply may be writing the caller's variables
}

func (g *Group[U]) work() {
	for steps := g.take(); len(steps) > 0; steps = g.take() {
		g.settle(steps)
	}
}

func (g *Group[U]) take() []*step[U] {
	g.mu.Lock()
	defer g.mu.Unlock()
	n := min(len(g.waiting), maxGroup)
	steps := g.waiting[:n:n]
	g.waiting = slices.Clone(g.waiting[n:])
	g.busy = n > 0
	return steps
}

// settle gives every step its outcome. A group that fails is halved until the
// step at fault stands alone.
func (g *Group[U]) settle(steps []*step[U]) {
	steps = slices.DeleteFunc(steps, func(s *step[U]) bool {
		err := s.abandoned()
		if err != nil {
			s.done <- err
		}
		return err != nil
	})
	if len(steps) == 0 {
		return
	}

	err := g.commit(steps)
	for n := 0; n < maxConflicts && isConflict(err); n++ {
		err = g.commit(steps)
	}
	if err != nil && !IsOutage(err) && len(steps) > 1 {
		g.settle(steps[:len(steps)/2])
		g.settle(steps[len(steps)/2:])
		return
	}
	for _, s := range steps {
		if err == nil {
			s.done <- s.verdict
		} else {
			s.done <- err
		}
	}
}

func (g *Group[U]) commit(steps []*step[U]) error {
	// The transaction is everybody's, so no one caller's context may cancel it.
	ctx, cancel := context.WithTimeout(context.Background(), groupTimeout)
	defer cancel()
	return transact(ctx, g.pool, func(tx *Tx) (err error) {
		defer func() {
			if r := recover(); r != nil {
				err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
			}
		}()
		unit := g.newUnit()
		for _, s := range steps {
			s.need(unit)
		}
		if err := errors.Join(unit.Load(ctx, tx), tx.Flush(ctx)); err != nil {
			return fmt.Errorf("load: %w", err)
		}
		for _, s := range steps {
			err := s.apply(unit)
			verdict, refused := errors.AsType[refusal](err)
			if err != nil && !refused {
				return err
			}
			s.verdict = verdict.error
		}
		return unit.Save(tx)
	})
}

// Refuse marks err as a step's verdict, reached without changing anything. The
// rest of its group commits undisturbed, and then the step's caller gets err.
func Refuse(err error) error { return refusal{err} }

type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }
