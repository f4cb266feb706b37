//go:build full

package devstack

import (
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func startServers(t *testing.T, options Options) *Stack {
	t.Helper()
	s, err := StartServers(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func execute(ctx context.Context, url, statement string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

func onChannel(t *testing.T, s *Stack, use func(*amqp.Channel) (amqp.Queue, error)) {
	t.Helper()
	conn, err := amqp.Dial(s.Info().Broker)
	require.NoError(t, err)
	defer conn.Close()
	channel, err := conn.Channel()
	require.NoError(t, err)
	_, err = use(channel)
	require.NoError(t, err)
}

func TestServersKeepTheirDataThroughKillAndRestart(t *testing.T) {
	options := Options{Dir: filepath.Join(t.TempDir(), "la boutique à côté"), Services: []string{"order", "payment"}}
	s := startServers(t, options)
	require.NoError(t, s.createDatabases(t.Context()))
	require.NoError(t, execute(t.Context(), s.DatabaseURL("order"), "CREATE TABLE kept ()"))
	onChannel(t, s, func(c *amqp.Channel) (amqp.Queue, error) {
		return c.QueueDeclare("kept", true, false, false, false, nil)
	})
	requireKept := func() {
		require.NoError(t, execute(t.Context(), s.DatabaseURL("order"), "TABLE kept"))
		onChannel(t, s, func(c *amqp.Channel) (amqp.Queue, error) {
			return c.QueueDeclarePassive("kept", true, false, false, false, nil)
		})
	}
	require.NoError(t, s.Restart(t.Context(), RabbitMQ))

	for _, name := range s.Children() {
		require.NoError(t, s.Kill(name))
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	require.NoError(t, s.WaitReady(ctx))
	requireKept()

	s.Close()
	s = startServers(t, options)
	require.NoError(t, s.createDatabases(t.Context()))
	requireKept()

	trespass := postgresURL(roleName("payment"), s.state.secretFor("payment"), s.address(Postgres), roleName("order"))
	assert.ErrorContains(t, execute(t.Context(), trespass, "SELECT"), "permission denied for database")
}

func TestTheBrokerClusterHasThreeRunningNodesOnEveryStart(t *testing.T) {
	options := Options{Dir: t.TempDir(), BrokerCluster: true}
	for range 2 {
		s := startServers(t, options)
		type node struct {
			Name    string
			Running bool
		}
		// The management API's view lags a few seconds.
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			response, err := http.Get(s.managementURL("rabbitmq-3") + "/api/nodes")
			require.NoError(t, err)
			defer response.Body.Close()
			var nodes []node
			require.NoError(t, json.NewDecoder(response.Body).Decode(&nodes))
			assert.ElementsMatch(t, []node{
				{"rabbitmq@localhost", true}, {"rabbitmq-2@localhost", true}, {"rabbitmq-3@localhost", true},
			}, nodes)
		}, patience, 20*tick)
		s.Close()
	}
}
