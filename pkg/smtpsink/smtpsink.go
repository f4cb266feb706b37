// Package smtpsink is a mail server on loopback that keeps what it is sent, and
// can be told to be slow, to be down, or to refuse a recipient. Tests and drills
// point Millrace at it.
package smtpsink

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/emersion/go-smtp"
)

// Options are fixed for a sink's life. The zero value is plain SMTP, open to all.
type Options struct {
	// TLS makes the sink offer STARTTLS or, with ImplicitTLS, speak nothing else.
	TLS         *tls.Config
	ImplicitTLS bool
	// User and Password, if set, must be given before any mail.
	User, Password string
}

// Behaviour is how a sink treats the mail that comes next.
type Behaviour struct {
	// Delay is how long it takes over each mail.
	Delay time.Duration
	// Down turns every sender away.
	Down bool
	// Unknown lists the recipients that it refuses for good.
	Unknown []string
}

// Sink is a running server.
type Sink struct {
	options  Options
	server   *smtp.Server
	listener net.Listener

	mu        sync.Mutex
	behaviour Behaviour
	// changed is closed, and replaced, when the behaviour changes.
	changed chan struct{}
	held    int
	mails   []Mail
}

// Start listens on a free port.
func Start(options Options) (*Sink, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start a mail sink: %w", err)
	}
	if options.ImplicitTLS {
		listener = tls.NewListener(listener, options.TLS)
	}
	s := &Sink{options: options, listener: listener, changed: make(chan struct{})}
	s.server = smtp.NewServer(smtp.BackendFunc(s.greet))
	s.server.Domain, s.server.TLSConfig, s.server.EnableSMTPUTF8 = "localhost", options.TLS, true
	s.server.ErrorLog = log.New(io.Discard, "", 0)
	go func() { _ = s.server.Serve(listener) }() // it ends with Close
	return s, nil
}

// Addr is the sink's host and port.
func (s *Sink) Addr() string { return s.listener.Addr().String() }

// URL is the MILLRACE_SMTP_URL of a sink that has no options.
func (s *Sink) URL() string { return "smtp://" + s.Addr() }

// Set changes the behaviour, also for the mail that is being delayed.
func (s *Sink) Set(b Behaviour) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.behaviour, s.changed = b, make(chan struct{})
}

func (s *Sink) current() (_ Behaviour, changed <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.behaviour, s.changed
}

// Mails lists what has been accepted, oldest first.
func (s *Sink) Mails() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails)
}

// Held is how many mails have been received, and not yet answered.
func (s *Sink) Held() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held
}

// Close stops the server, and drops its connections.
func (s *Sink) Close() {
	s.Set(Behaviour{Down: true})
	_ = s.server.Close()
	_ = s.listener.Close() // in case Serve has not begun
}
