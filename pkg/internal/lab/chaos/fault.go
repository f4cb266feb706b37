package chaos

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/sandboxapi"
	"github.com/millrace/millrace/pkg/wait"
)

const (
	providerTimeout = 2 * time.Second
	// longFault outlasts the bus's heartbeats and watchdogs, which short ones only delay.
	longFault = 12 * time.Second

	provider = "provider"
	linkTo   = "link to "
)

// kind is a way to do harm.
type kind string

const (
	kill        kind = "kill -9"
	freeze      kind = "freeze"
	cut         kind = "cut"
	delay       kind = "delay"
	answerLate  kind = "late answers from"
	answerWrong kind = "false 500s from"
)

// fault is one harm to one target, for a time.
type fault struct {
	kind   kind
	target string
	lasts  time.Duration
}

func (f fault) String() string { return string(f.kind) + " " + f.target }

var (
	// everyKind is in each batch of faults.
	everyKind = []fault{
		{kind: kill, target: devstack.Postgres}, {kind: kill, target: devstack.RabbitMQ},
		{kind: freeze, target: devstack.Postgres}, {kind: freeze, target: devstack.RabbitMQ},
		{kind: cut, target: linkTo + devstack.Postgres}, {kind: cut, target: linkTo + devstack.RabbitMQ},
		{kind: delay, target: linkTo + devstack.Postgres}, {kind: delay, target: linkTo + devstack.RabbitMQ},
		{kind: answerLate, target: provider}, {kind: answerWrong, target: provider},
		{kind: kill, target: "order"}, {kind: kill, target: "payment"},
	}
	otherServices = []string{"inventory", "fulfilment", "gateway", "tracking", "notification"}
)

// planFaults shuffles whole batches rather than picking each fault by chance, so
// that even twelve cover every kind. Later batches add the other services, and a long freeze.
func planFaults(random *rand.Rand, count int) []fault {
	var faults []fault
	for len(faults) < count {
		batch, later := slices.Clone(everyKind), len(faults) > 0
		if later {
			for _, service := range otherServices {
				batch = append(batch, fault{kind: kill, target: service})
			}
		}
		random.Shuffle(len(batch), func(i, j int) { batch[i], batch[j] = batch[j], batch[i] })
		for i := range batch {
			batch[i].lasts = time.Duration(500+random.IntN(2500)) * time.Millisecond
			if batch[i].kind == kill {
				batch[i].lasts /= 3 // coming back takes time of its own
			}
		}
		if later {
			batch[slices.IndexFunc(batch, func(f fault) bool { return f.kind == freeze })].lasts = longFault
		}
		faults = append(faults, batch...)
	}
	return faults[:count]
}

// strike does the harm, and returns when it is over and the target is back.
func (r *run) strike(ctx context.Context, f fault, at time.Duration) error {
	began := time.Now()
	heal, err := r.harm(ctx, f)
	if err != nil {
		return err
	}
	if err := errors.Join(wait.For(ctx, f.lasts), heal()); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.strikes = append(r.strikes, Strike{
		Fault: f.String(), AtSeconds: seconds(at), Seconds: seconds(time.Since(began)),
	})
	return nil
}

func (r *run) harm(ctx context.Context, f fault) (heal func() error, err error) {
	link := r.Links[strings.TrimPrefix(f.target, linkTo)]
	mend := func() error { return link.Mend(ctx) }
	switch f.kind {
	case kill:
		return func() error { return r.Revive(ctx, f.target) }, r.Crash(f.target)
	case freeze:
		return func() error { return r.Thaw(f.target) }, r.Freeze(f.target)
	case cut:
		link.Cut()
		return mend, nil
	case delay:
		return mend, link.Delay(200 * time.Millisecond)
	default:
		honest := func() error { return r.Provider.Set(ctx, sandboxapi.Controls{}) }
		return honest, r.Provider.Set(ctx, sandboxapi.Controls{Faults: lies[f.kind], Seed: r.Seed})
	}
}

// lies leave the caller unable to tell whether a request took effect.
var lies = map[kind][]sandboxapi.Fault{
	answerLate: {{Kind: sandboxapi.TimeoutAfter, Chance: 0.3}, {Kind: sandboxapi.Late, Chance: 0.2}},
	answerWrong: {
		{Kind: sandboxapi.ErrorAfter, Chance: 0.25},
		{Kind: sandboxapi.Error, Chance: 0.1},
		{Kind: sandboxapi.DropAfter, Chance: 0.1},
	},
}
