package smtpsink

import (
	"io"
	"slices"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// Mail is one message, as the sink received it.
type Mail struct {
	From string
	To   []string
	Raw  []byte
	// Encrypted says whether it came over TLS.
	Encrypted bool
}

var (
	errDown    = &smtp.SMTPError{Code: 421, EnhancedCode: smtp.EnhancedCode{4, 3, 2}, Message: "Not available"}
	errUnknown = smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 1, 1}, Message: "No such mailbox: "}
)

type session struct {
	sink     *Sink
	conn     *smtp.Conn
	signedIn bool
	mail     Mail
}

func (s *Sink) greet(conn *smtp.Conn) (smtp.Session, error) {
	if b, _ := s.current(); b.Down {
		return nil, errDown
	}
	return &session{sink: s, conn: conn, signedIn: s.options.User == ""}, nil
}

func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.signedIn = user == s.sink.options.User && password == s.sink.options.Password
		if !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	_, encrypted := s.conn.TLSConnectionState()
	s.mail = Mail{From: from, Encrypted: encrypted}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if b, _ := s.sink.current(); slices.Contains(b.Unknown, to) {
		refusal := errUnknown
		refusal.Message += to
		return &refusal
	}
	s.mail.To = append(s.mail.To, to)
	return nil
}

func (s *session) Data(r io.Reader) (err error) {
	if s.mail.Raw, err = io.ReadAll(r); err != nil {
		return err
	}
	s.sink.mu.Lock()
	s.sink.held++
	s.sink.mu.Unlock()
	err = s.sink.delay()

	s.sink.mu.Lock()
	defer s.sink.mu.Unlock()
	s.sink.held--
	if err == nil {
		s.sink.mails = append(s.sink.mails, s.mail)
	}
	return err
}

// delay waits for as long as the behaviour says, which may change meanwhile.
func (s *Sink) delay() error {
	for began := time.Now(); ; {
		b, changed := s.current()
		if b.Down {
			return errDown
		}
		select {
		case <-changed:
		case <-time.After(b.Delay - time.Since(began)):
			return nil
		}
	}
}

func (s *session) Reset()        {}
func (s *session) Logout() error { return nil }
