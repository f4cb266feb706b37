package notification

import (
	"encoding/base64"
	"fmt"
	netmail "net/mail"
	"slices"
	"strings"

	"github.com/wneessen/go-mail"

	"github.com/millrace/millrace/pkg/contract"
)

// mailer writes and sends customers' mail.
type mailer struct {
	config
	templates map[mailKind]templates
}

func newMailer(cfg config) (*mailer, error) {
	all, err := loadTemplates(cfg.Templates)
	if err != nil {
		return nil, fmt.Errorf("MILLRACE_MAIL_TEMPLATES: %w", err)
	}
	return &mailer{config: cfg, templates: all}, nil
}

func (m *mailer) compose(d delivery) (*mail.Msg, error) {
	envelope, message, err := contract.Open(d.Envelope)
	if err != nil {
		return nil, err
	}
	event, _ := message.(contract.OrderEvent)
	view := newView(event, m.shop(), m.Locale.String())
	letter, err := m.templates[view.Kind].render(view)
	if err != nil {
		return nil, err
	}

	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	msg.FromMailAddress((*netmail.Address)(&m.From))
	if msg.To(event.Order.Email) != nil { // the error would quote the address
		return nil, fmt.Errorf("the email of %s is not an address", d.OrderID)
	}
	msg.Subject(escapeEncodedWords(letter.subject))
	// The same in every attempt, so that a mailbox can tell a repeat.
	msg.SetMessageIDWithValue(fmt.Sprintf("%s.%s@%s", d.OrderID, d.Occasion, m.domain()))
	// The event's time, so that a mailbox sorts rightly what retries have reordered.
	msg.SetDateWithValue(envelope.OccurredAt)
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetBodyString(mail.TypeTextPlain, letter.text)
	msg.AddAlternativeString(mail.TypeTextHTML, letter.html)
	return msg, nil
}

func (m *mailer) domain() string { return m.From.Address[strings.LastIndex(m.From.Address, "@")+1:] }

func (m *mailer) shop() string {
	if m.From.Name != "" {
		return m.From.Name
	}
	return m.domain()
}

// escapeEncodedWords keeps a header's text from being taken for a MIME encoded word, which
// could decode to anything. The library encodes only what is not ASCII.
func escapeEncodedWords(text string) string {
	if !strings.Contains(text, "=?") {
		return text
	}
	var words []string
	for piece := range slices.Chunk([]rune(text), 10) { // an encoded word holds 45 bytes
		words = append(words, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(piece)))+"?=")
	}
	return strings.Join(words, " ")
}
