package notification

import (
	"crypto/tls"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/downstream"
	"github.com/millrace/millrace/pkg/smtpsink"
)

// loopbackTLS borrows httptest's certificate for 127.0.0.1.
func loopbackTLS(t *testing.T) (_ *tls.Config, caFile string) {
	t.Helper()
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	caFile = filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(caFile,
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return &tls.Config{Certificates: server.TLS.Certificates}, caFile
}

func sendOne(t *testing.T, cfg config, url string) error {
	t.Helper()
	require.NoError(t, cfg.SMTP.UnmarshalText([]byte(url)))
	m, err := newMailer(cfg)
	require.NoError(t, err)
	_, err = m.send(t.Context(), downstream.New(m.downstream(), nil), deliveryOf(t, basket(contract.OrderConfirmed)))
	return err
}

func TestMailGoesOverTLSAndAPasswordNeverWithout(t *testing.T) {
	secure, caFile := loopbackTLS(t)
	plain, open := smtpsink.Options{}, smtpsink.Options{TLS: secure}
	startTLS := smtpsink.Options{TLS: secure, User: "me@shop.example", Password: "p/w?#%"}
	implicit := startTLS
	implicit.ImplicitTLS = true

	for name, c := range map[string]struct {
		sink       smtpsink.Options
		url, fault string
		encrypted  bool
	}{
		"STARTTLS":               {sink: startTLS, url: "smtp://me@shop.example@SINK?cacertfile=CA", encrypted: true},
		"implicit TLS":           {sink: implicit, url: "smtps://me@shop.example@SINK?cacertfile=CA", encrypted: true},
		"TLS when offered":       {sink: open, url: "smtp://SINK?cacertfile=CA", encrypted: true},
		"TLS turned off":         {sink: open, url: "smtp://SINK?tls=off"},
		"a stranger's STARTTLS":  {sink: startTLS, url: "smtp://me@SINK", fault: "certificate"},
		"a stranger's TLS":       {sink: implicit, url: "smtps://me@SINK", fault: "certificate"},
		"a password without TLS": {sink: plain, url: "smtp://me@SINK", fault: "does not support STARTTLS"},
		"TLS required":           {sink: plain, url: "smtp://SINK?tls=required", fault: "does not support STARTTLS"},
		"the wrong user":         {sink: startTLS, url: "smtp://you@SINK?cacertfile=CA", fault: "535"},
	} {
		t.Run(name, func(t *testing.T) {
			sink, err := smtpsink.Start(c.sink)
			require.NoError(t, err)
			defer sink.Close()
			cfg := shop
			cfg.SMTPTimeout, cfg.SMTPPassword = time.Minute, startTLS.Password
			err = sendOne(t, cfg, strings.NewReplacer("SINK", sink.Addr(), "CA", caFile).Replace(c.url))
			if c.fault != "" {
				assert.ErrorContains(t, err, c.fault)
				assert.Empty(t, sink.Mails())
				return
			}
			require.NoError(t, err)
			require.Len(t, sink.Mails(), 1)
			assert.Equal(t, c.encrypted, sink.Mails()[0].Encrypted)
		})
	}
}

func TestAMailServerThatNeverAnswersIsHungUpOn(t *testing.T) {
	sink, err := smtpsink.Start(smtpsink.Options{})
	require.NoError(t, err)
	defer sink.Close()
	sink.Set(smtpsink.Behaviour{Delay: time.Hour})
	cfg := shop
	cfg.SMTPTimeout = 200 * time.Millisecond
	assert.Error(t, sendOne(t, cfg, sink.URL()))
}

func TestABadSMTPURLIsExplainedWithoutItsPassword(t *testing.T) {
	for url, cause := range map[string]string{
		"mail.shop.example:587":                       "not a URL",
		"smtp://me:hunter/2@mail.shop.example":        "MILLRACE_SMTP_PASSWORD",
		"smtp://me:hunter2@mail.shop.example:0":       "port",
		"smtp://me:hunter2@mail.shop.example?tls=off": "no user",
		"smtp://mail.shop.example?ssl=true":           "only parameters",
		"smtp://mail.shop.example?cacertfile=absent":  "cacertfile",
	} {
		err := new(smtpServer).UnmarshalText([]byte(url))
		require.ErrorContains(t, err, cause)
		assert.NotContains(t, err.Error(), "hunter")
	}
}
