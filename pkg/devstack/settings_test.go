package devstack

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheUsersSettingsWinOverDefaultsButNotOverTheWiring(t *testing.T) {
	t.Setenv("MILLRACE_RATE_LIMIT", "5")
	t.Setenv("MILLRACE_HOLD_TTL", "1m")
	t.Setenv("MILLRACE_SHIP_AFTER", "1h")
	t.Setenv("MILLRACE_KEYS", "me:operator:mine")
	t.Setenv("MILLRACE_STRIPE_KEY_FILE", "stripe.key")
	t.Setenv("MILLRACE_BROKER_URLS", "amqp://production.example")
	s := emptyStack(t, Options{
		ShipAfter: "off",
		Settings:  map[string]string{"MILLRACE_HOLD_TTL": "2s"},
		Via:       func(server, _ string) (string, error) { return server + ".proxy:1", nil },
	})
	require.NoError(t, s.claimServicePorts())

	env, err := s.environment()
	require.NoError(t, err)
	for _, expected := range []string{
		"MILLRACE_PROVIDER_RATE=0",
		"MILLRACE_RATE_LIMIT=5",
		"MILLRACE_HOLD_TTL=2s",
		"MILLRACE_SHIP_AFTER=off",
		"MILLRACE_KEYS=me:operator:mine,robot:warehouse:" + s.robotKey(),
		"MILLRACE_STRIPE_KEY_FILE=stripe.key",
		"MILLRACE_BROKER_URLS=" + s.brokerURL("amqp", "rabbitmq.proxy:1"),
		"MILLRACE_ORDER_DATABASE_URL=" + s.roleURL("order", "postgres.proxy:1"),
	} {
		assert.True(t, slices.Contains(env, expected), expected)
	}
	assert.False(t, slices.Contains(env, "MILLRACE_STRIPE_KEY=sk_test_millrace"), "the file replaces the default")
}

func TestAFolderThatWouldHangRabbitMQIsRefused(t *testing.T) {
	t.Parallel()
	_, err := StartServers(t.Context(), Options{Dir: filepath.Join(t.TempDir(), "shop's")})
	assert.ErrorContains(t, err, "apostrophe")
}

func TestASealedStackCannotBeLedToARealProvider(t *testing.T) {
	t.Setenv("MILLRACE_STRIPE_URL", "https://provider.example")
	s := emptyStack(t, Options{Sealed: true})
	require.NoError(t, s.claimServicePorts())

	env, err := s.environment()
	require.NoError(t, err)
	assert.True(t, slices.Contains(env, "MILLRACE_STRIPE_URL="+s.URL(sandbox)))
}
