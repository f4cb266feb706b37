package drill

import (
	"context"
	"fmt"
	"io"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/internal/lab"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

// scene is one drill under way. As with testing.T, a step that cannot be taken
// ends the drill there, so only the drill's own goroutine may call its methods.
type scene struct {
	*lab.Rig
	ctx  context.Context
	out  io.Writer
	name string
	// sku is the drill's own, so that drills can share a stack.
	sku          contract.SKU
	baskets      int
	reconfigured []contract.Service
	broken       bool
}

// halt is the panic that ends a drill.
type halt struct{ error }

// must ends the drill on an error.
func must(err error) {
	if err != nil {
		panic(halt{err})
	}
}

// get is must for a call that also returns a value.
func get[V any](value V, err error) V {
	must(err)
	return value
}

// attempt runs a script, and turns a halt into a broken claim.
func (s *scene) attempt(script func()) {
	defer func() {
		cause := recover()
		if h, halted := cause.(halt); halted {
			s.expect(false, "drill", "%v", h.error)
		} else if cause != nil {
			panic(cause)
		}
	}()
	script()
}

// say narrates.
func (s *scene) say(format string, args ...any) { fmt.Fprintf(s.out, "\n"+format+"\n", args...) }

func (s *scene) line(mark, source, format string, args ...any) {
	fmt.Fprintf(s.out, "  %-6s %-10s %s\n", mark, source, fmt.Sprintf(format, args...))
}

// show gives evidence, and where it was read.
func (s *scene) show(source, format string, args ...any) { s.line("", source, format, args...) }

// expect gives evidence on which the drill stands or falls.
func (s *scene) expect(holds bool, source, format string, args ...any) {
	mark := "ok"
	if !holds {
		mark, s.broken = "BROKEN", true
	}
	s.line(mark, source, format, args...)
}

// expectHarm is for the naive shop. A check that finds no harm there proves nothing here.
func (s *scene) expectHarm(found bool, source, format string, args ...any) {
	mark := "HARM"
	if !found {
		mark, s.broken = "MISSED", true
	}
	s.line(mark, source, format, args...)
}

func (s *scene) await(what string, done func() bool) {
	must(lab.Await(s.ctx, what, func() (bool, error) { return done(), nil }))
}

// setProvider says how the card provider misbehaves. The zero value is not at all.
func (s *scene) setProvider(controls sandboxapi.Controls) { must(s.Provider.Set(s.ctx, controls)) }

// configure restarts a service with other settings, until the drill ends.
func (s *scene) configure(service contract.Service, settings ...string) {
	s.reconfigured = append(s.reconfigured, service)
	s.restart(service, settings...)
}

func (s *scene) restoreSettings() {
	for _, service := range s.reconfigured {
		s.restart(service)
	}
}

func (s *scene) restart(service contract.Service, settings ...string) {
	ctx, cancel := context.WithTimeout(s.ctx, lab.Patience)
	defer cancel()
	must(s.RestartWith(ctx, string(service), settings...))
}

func (s *scene) verify() {
	s.say("Once all is quiet:")
	s.Settle(s.ctx)
	verdict := get(s.Verify(s.ctx))
	s.showBooks(verdict.Books)
	for _, breach := range verdict.Breaches {
		s.expect(false, "check", "%s", breach)
	}
	s.expect(len(verdict.Breaches) == 0, "check", "%d breaches, by the clients' own record and the audit of %d orders",
		len(verdict.Breaches), verdict.Audited)
}
