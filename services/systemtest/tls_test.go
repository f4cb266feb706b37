//go:build full

package systemtest

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/sandboxapi"
	"github.com/millrace/millrace/pkg/testbed/teststack"
)

func TestServicesUseTLSAndSecretFilesAndRefuseAnotherCA(t *testing.T) {
	dir, trusted, stranger := t.TempDir(), newCertificate(t), newCertificate(t)
	amqps := brokerTLS(t, dir, trusted)
	s := newShop(t, devstack.Options{Dir: dir, SingleProcess: true, ShipAfter: "off"})
	admin := s.databaseTLS(dir, trusted)

	database := func(service contract.Service, ca certificate) string {
		verified := "sslmode=verify-full&sslrootcert=" + ca.caFile
		return strings.Replace(s.DatabaseURL(string(service)), "sslmode=disable", verified, 1)
	}
	brokerURL := func(ca certificate) string {
		address, err := url.Parse(s.Info().Broker)
		require.NoError(t, err)
		address.Scheme, address.Host = "amqps", amqps
		address.RawQuery = url.Values{
			"cacertfile": {ca.caFile}, "certfile": {trusted.file}, "keyfile": {trusted.keyFile},
		}.Encode()
		return address.String()
	}
	restart := func(brokerCA certificate) {
		settings := slices.Concat(
			fromFile(t, "BROKER_URLS", brokerURL(brokerCA)),
			fromFile(t, "INTERNAL_TOKEN", "a token that was in a file"),
			fromFile(t, "STRIPE_KEY", sandboxapi.Key),
			fromFile(t, "KEYS", "ops:operator:a-key-from-a-file"),
		)
		for _, service := range withDatabases() {
			name := strings.ToUpper(string(service)) + "_DATABASE_URL"
			settings = append(settings, fromFile(t, name, database(service, trusted))...)
		}
		require.NoError(t, s.RestartWith(t.Context(), "all", settings...))
		s.client.Key = "a-key-from-a-file"
	}

	migrate := exec.CommandContext(t.Context(), teststack.Binary(t), "migrate", "order")
	migrate.Env = []string{"MILLRACE_ORDER_DATABASE_URL=" + database(contract.OrderService, stranger)}
	refusal, err := migrate.CombinedOutput()
	require.Error(t, err)
	assert.Regexp(t, `(?s)MILLRACE_ORDER_DATABASE_URL: .*certificate signed by unknown authority`, string(refusal))

	restart(stranger)
	id := s.place(basket(sandboxapi.CardVisa, line(s.stock(1), 1)))
	until(s, "the log blames the broker's certificate", func() string {
		log, err := os.ReadFile(s.LogPath("all"))
		require.NoError(t, err)
		return string(log)
	}, func(log string) bool { return strings.Contains(log, "certificate signed by unknown authority") })
	assert.Equal(t, contract.StatePending, s.record(id).Order.State)

	restart(trusted)
	s.ship(id)
	s.settled(id, contract.StateCompleted)
	s.assertPaidOnce(id, price)

	var encrypted bool
	require.NoError(t, admin.QueryRow(t.Context(), `
		SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
		WHERE usename LIKE 'millrace%'`).Scan(&encrypted))
	assert.True(t, encrypted, "every connection to the database")
	type connection struct{ SSL bool }
	until(s, "the broker lists only TLS connections", func() (all []connection) {
		require.NoError(t, json.Unmarshal(broker{shop: s}.manage(http.MethodGet, "connections", ""), &all))
		return all
	}, func(all []connection) bool { return len(all) > 0 && !slices.Contains(all, connection{SSL: false}) })
}

// fromFile gives a setting as a mounted secret does, and takes away the variable.
func fromFile(t *testing.T, name, value string) []string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(file, []byte(value+"\n"), 0o600))
	return []string{"MILLRACE_" + name + "=", "MILLRACE_" + name + "_FILE=" + file}
}

// brokerTLS gives the RabbitMQ that will start in dir a TLS listener, which asks
// for a client certificate too. It returns the address.
func brokerTLS(t *testing.T, dir string, c certificate) string {
	t.Helper()
	address, claim, err := devstack.ClaimAddress()
	require.NoError(t, err)
	t.Cleanup(func() { claim.Close() })
	host, port, _ := net.SplitHostPort(address)
	config := fmt.Sprintf(`[{rabbit, [{ssl_listeners, [{%q, %s}]}, {ssl_options, [
		{cacertfile, %q}, {certfile, %q}, {keyfile, %q}, {verify, verify_peer}, {fail_if_no_peer_cert, true}]}]}].`,
		host, port, c.caFile, c.file, c.keyFile)
	require.NoError(t, os.Mkdir(filepath.Join(dir, devstack.RabbitMQ), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, devstack.RabbitMQ, "advanced.config"), []byte(config), 0o600))
	return address
}

// databaseTLS turns on PostgreSQL's own TLS, and returns a superuser's connection.
func (s *shop) databaseTLS(dir string, c certificate) *pgx.Conn {
	s.t.Helper()
	data := filepath.Join(dir, devstack.Postgres)
	require.NoError(s.t, os.WriteFile(filepath.Join(data, "server.crt"), c.pem, 0o600))
	require.NoError(s.t, os.WriteFile(filepath.Join(data, "server.key"), c.keyPEM, 0o600))
	require.NoError(s.t, os.WriteFile(filepath.Join(data, "postgresql.auto.conf"), []byte("ssl = on\n"), 0o600))
	handToPostgres(s.t, data)
	require.NoError(s.t, s.Restart(s.t.Context(), devstack.Postgres))
	admin, err := pgx.Connect(s.t.Context(), s.Info().Postgres)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = admin.Close(s.t.Context()) })
	return admin
}
