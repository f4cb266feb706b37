//go:build full

// These tests check what can be known of docker-compose.yml without a Docker engine.
package compose_test

import (
	"encoding/json"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/testbed"
	"github.com/millrace/millrace/pkg/testbed/teststack"
)

func TestMain(m *testing.M) { testbed.Main(m) }

type container struct {
	Command     []string
	Environment map[string]string
	Healthcheck struct{ Test []string }
	Ports       []struct {
		HostIP string `json:"host_ip"`
	}
}

func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	require.NoError(t, err)
	return output
}

func containers(t *testing.T) map[string]container {
	t.Helper()
	var project struct{ Services map[string]container }
	config := run(t, testbed.Tool(t, "docker-compose"), "--file", "../../docker-compose.yml", "config", "--format", "json")
	require.NoError(t, json.Unmarshal(config, &project))
	return project.Services
}

func TestEveryPortIsOnLoopback(t *testing.T) {
	all := containers(t)
	require.NotEmpty(t, all["gateway"].Ports)
	for name, c := range all {
		for _, port := range c.Ports {
			assert.Equal(t, "127.0.0.1", port.HostIP, name)
		}
	}
}

func TestEveryServiceAcceptsItsSettingsAndNoneIsUnread(t *testing.T) {
	all := containers(t)
	for _, service := range append(all["migrate"].Command[1:], "gateway") {
		teststack.AssertSettings(t, service, all[service].Environment)
		assert.Equal(t, "0.0.0.0:8080", all[service].Environment["MILLRACE_LISTEN"], "where the others call %s", service)
	}
}

func TestTheDatabaseScriptLetsMigrateRunAndKeepsServicesApart(t *testing.T) {
	all := containers(t)
	servers, err := devstack.StartServers(t.Context(), devstack.Options{Dir: t.TempDir()})
	require.NoError(t, err)
	defer servers.Close()
	postgres, _, err := devstack.FindServers(t.Context(), t.Output())
	require.NoError(t, err)
	run(t, filepath.Join(filepath.Dir(postgres), "psql"),
		"--no-psqlrc", "--set", "ON_ERROR_STOP=1", "--file", "databases.sql", servers.Info().Postgres)

	local, err := url.Parse(servers.Info().Postgres)
	require.NoError(t, err)
	pattern := strings.Replace(all["migrate"].Environment["MILLRACE_DATABASE_URL"], "@postgres/", "@"+local.Host+"/", 1)
	t.Setenv("MILLRACE_DATABASE_URL", pattern)
	run(t, teststack.Binary(t), all["migrate"].Command...)
	for _, service := range append(all["migrate"].Command[1:], "gateway") {
		assert.Equal(t, []string{"run", service}, all[service].Command)
		assert.NotEmpty(t, all[service].Healthcheck.Test, service)
	}

	trespass := strings.Replace(strings.Replace(pattern, "{service}", "payment", 2), "{service}", "order", 1)
	_, err = pgx.Connect(t.Context(), trespass)
	assert.ErrorContains(t, err, "permission denied for database")
}
