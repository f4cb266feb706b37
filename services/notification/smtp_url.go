package notification

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"

	"github.com/wneessen/go-mail"
)

// smtpServer is a mail server, and how to reach it.
type smtpServer struct {
	host           string
	port           int
	user, password string
	// implicitTLS is TLS from the first byte. Otherwise startTLS applies.
	implicitTLS bool
	startTLS    mail.TLSPolicy
	// roots is nil for the system's.
	roots *x509.CertPool
}

var defaultPorts = map[string]string{"smtp": "587", "smtps": "465"}

// UnmarshalText reads a URL. Its errors never quote it, since it may hold a password.
func (s *smtpServer) UnmarshalText(text []byte) error {
	u, err := url.Parse(string(text))
	if err != nil || u.Hostname() == "" || defaultPorts[u.Scheme] == "" || len(u.Path) > 1 || u.Fragment != "" {
		return errors.New("not a URL such as smtp://USER:PASSWORD@HOST:587; " +
			"a password with / ? # or % goes in MILLRACE_SMTP_PASSWORD")
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), defaultPorts[u.Scheme]), 10, 16)
	if err != nil || port == 0 {
		return errors.New("the port is outside 1 to 65535")
	}
	*s = smtpServer{
		host: u.Hostname(), port: int(port), user: u.User.Username(),
		implicitTLS: u.Scheme == "smtps", startTLS: mail.TLSOpportunistic,
	}
	s.password, _ = u.User.Password()
	if s.user != "" { // a password never travels in the clear
		s.startTLS = mail.TLSMandatory
	}
	for name, values := range u.Query() {
		if err := s.set(name, values[0]); err != nil {
			return err
		}
	}
	return nil
}

func (s *smtpServer) set(parameter, value string) error {
	switch {
	case parameter == "cacertfile":
		pem, err := os.ReadFile(value)
		if err != nil {
			return fmt.Errorf("cacertfile: %w", err)
		}
		if s.roots = x509.NewCertPool(); !s.roots.AppendCertsFromPEM(pem) {
			return fmt.Errorf("cacertfile: %s holds no PEM certificate", value)
		}
	case parameter == "tls" && value == "required":
		s.startTLS = mail.TLSMandatory
	case parameter == "tls" && value == "off":
		if s.implicitTLS || s.user != "" {
			return errors.New("tls=off is only for an smtp:// URL with no user")
		}
		s.startTLS = mail.NoTLS
	default:
		return errors.New("the only parameters are tls=required, tls=off and cacertfile=FILE")
	}
	return nil
}
