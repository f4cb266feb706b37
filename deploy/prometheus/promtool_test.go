//go:build full

package prometheus_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func promtool(t *testing.T, args ...string) {
	t.Helper()
	_, err := exec.LookPath("promtool")
	require.NoError(t, err, "install Prometheus: on Debian, .ci/apt-install prometheus")
	output, err := exec.CommandContext(t.Context(), "promtool", args...).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestEachAlertFiresOnItsFaultAndNotBefore(t *testing.T) {
	promtool(t, "check", "rules", "--lint-fatal", "alerts.yml")
	promtool(t, "test", "rules", "testdata/cases.yml")
}

// Debian builds Prometheus without Kubernetes discovery, so kubernetes.yml goes unchecked.
func TestPrometheusAcceptsTheScrapeConfiguration(t *testing.T) {
	promtool(t, "check", "config", "--syntax-only", "compose.yml")
}

func TestTheDashboardsQueriesArePromQL(t *testing.T) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal([]byte(read(t, "../grafana/millrace.json")), &dashboard))

	rules := "groups:\n- name: dashboard\n  rules:\n"
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			query := strings.ReplaceAll(target.Expr, "$__rate_interval", "1m")
			rules += "  - record: panel\n    expr: |\n      " + query + "\n"
		}
	}
	require.Contains(t, rules, "millrace_")
	path := filepath.Join(t.TempDir(), "rules.yml")
	require.NoError(t, os.WriteFile(path, []byte(rules), 0o600))
	promtool(t, "check", "rules", "--lint=none", path)
}
