package service_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service"
)

type config struct {
	Wait   time.Duration `env:"WAIT" envDefault:"1s"`
	Count  int           `env:"COUNT"`
	Secret string        `env:"SECRET"`
}

var errWired = errors.New("wired")

// settingsFrom runs a service as far as its wiring.
func settingsFrom(t *testing.T, name contract.Service, env service.Environment) (got config, err error) {
	t.Helper()
	err = service.Run(t.Context(), env, service.Define(name, func(_ *service.Runtime, cfg config) error {
		got = cfg
		return errWired
	}))
	return got, err
}

func TestEveryWrongSettingIsReportedByNameAndNoPasswordIsShown(t *testing.T) {
	t.Parallel()
	_, err := settingsFrom(t, contract.OrderService, service.Environment{
		"MILLRACE_WAIT": "15", "MILLRACE_COUNT": "many", "MILLRACE_SECRET_FILE": "/no/such/file", "MILLRACE_PUBLIC_URL": "shop",
		"MILLRACE_DATABASE_URL": "postgres://u:hunter2@host:port/db", "MILLRACE_BROKER_URLS": "http://u:hunter2@host",
	})
	require.Error(t, err)
	for _, name := range []string{"WAIT", "COUNT", "SECRET_FILE", "PUBLIC_URL", "DATABASE_URL", "BROKER_URLS", "INTERNAL_TOKEN"} {
		assert.ErrorContains(t, err, "MILLRACE_"+name)
	}
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestAServicesOwnSettingWinsAndASecretComesFromAFile(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "secret")
	require.NoError(t, os.WriteFile(file, []byte("s3cret\n"), 0o600))
	got, err := settingsFrom(t, contract.GatewayService, service.Environment{
		"MILLRACE_INTERNAL_TOKEN": "0123456789abcdef", "MILLRACE_SECRET_FILE": file,
		"MILLRACE_COUNT": "1", "MILLRACE_GATEWAY_COUNT": "2", "MILLRACE_ORDER_COUNT": "3",
	})
	require.ErrorIs(t, err, errWired)
	assert.Equal(t, config{Wait: time.Second, Count: 2, Secret: "s3cret"}, got)
}

func (c config) Validate() error {
	return errors.Join(service.Positive("WAIT", c.Wait), service.Positive("COUNT", c.Count+1))
}

func TestAnUnreadableSettingHidesNoOtherAndEachIsNamedOnceAsItWasGiven(t *testing.T) {
	t.Parallel()
	_, err := settingsFrom(t, contract.GatewayService, service.Environment{
		"MILLRACE_GATEWAY_WAIT": "soon", "MILLRACE_COUNT": "-1", "MILLRACE_INTERNAL_TOKEN_FILE": "/no/such/file",
	})
	assert.EqualError(t, err, `wrong settings:
  MILLRACE_COUNT must be above zero
  MILLRACE_GATEWAY_WAIT: "soon" is not a duration such as 500ms, 30s or 15m
  MILLRACE_INTERNAL_TOKEN_FILE: open /no/such/file: no such file or directory`)
}

func TestACertificateThatWouldNotBeUsedIsRefused(t *testing.T) {
	t.Parallel()
	_, err := settingsFrom(t, contract.OrderService, service.Environment{
		"MILLRACE_DATABASE_URL": "postgres://u:hunter2@host/db?sslmode=verify-full&sslrootcert=/no/such/ca.pem",
		"MILLRACE_BROKER_URLS":  "amqp://u:hunter2@host?cacertfile=/ca.pem, amqps://u:hunter2@host?cacertfile=/no/such/ca.pem",
	})
	assert.ErrorContains(t, err, "MILLRACE_DATABASE_URL: open /no/such/ca.pem")
	assert.ErrorContains(t, err, "entry 1 names a certificate, so it must start with amqps://")
	assert.ErrorContains(t, err, "entry 2 names a file that is not there")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestVariablesThatNoServiceReadsAreListed(t *testing.T) {
	t.Parallel()
	env := service.Environment{
		"PATH": "/bin", "MILLRACE_WAIT": "1s", "MILLRACE_ORDER_SECRET_FILE": "s", "MILLRACE_ORDER_DATABASE_URL": "u",
		"MILLRACE_WIAT": "1s", "MILLRACE_PAYMENT_WAIT": "1s",
	}
	assert.Equal(t, []string{"MILLRACE_PAYMENT_WAIT", "MILLRACE_WIAT"}, env.Unread(
		service.Define(contract.OrderService, func(*service.Runtime, config) error { return nil }),
		service.Define(contract.PaymentService, func(*service.Runtime, struct{}) error { return nil }),
	))
}

func TestAPoolTooSmallToWorkIsRefused(t *testing.T) {
	t.Parallel()
	err := service.Migrate(t.Context(), service.Environment{
		"MILLRACE_ORDER_DATABASE_URL": "postgres://127.0.0.1:1/db?pool_max_conns=3",
	}, service.Definition{Name: contract.OrderService})
	assert.ErrorContains(t, err, "MILLRACE_ORDER_DATABASE_URL: pool_max_conns must be at least 4")
}
