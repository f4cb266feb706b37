package systemtest

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

var (
	selector   = regexp.MustCompile(`(millrace_\w+)(?:\{([^}]*)\})?`)
	labelMatch = regexp.MustCompile(`(\w+)(=~|!=|=)"([^"]*)"`)
	grouping   = regexp.MustCompile(`by \(([^)]*)\) \((?:\w+\()?(millrace_\w+)`)
)

func (s *shop) metricsPage(service contract.Service) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.URL(string(service))+"/metrics", nil)
	require.NoError(s.t, err)
	request.Header.Set("Authorization", "Bearer "+s.client.Key)
	response, err := s.client.HTTP.Do(request)
	require.NoError(s.t, err)
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
	require.Equal(s.t, http.StatusOK, response.StatusCode, service)
	return string(text)
}

// scrape lists the series of every service, with the label that the scrape configurations add.
func (s *shop) scrape() (series []string) {
	for _, service := range append(contract.Consumers(), contract.GatewayService, contract.ConsoleService) {
		for line := range strings.Lines(s.metricsPage(service)) {
			series = append(series, strings.Replace(line, "{", " ", 1)+` service="`+string(service)+`"`)
		}
	}
	return series
}

// unmet lists the metrics, labels and label values in the queries that no series has.
func unmet(queries string, series []string) (missing []string) {
	need := func(metric, label string) {
		has := func(line string) bool { return strings.HasPrefix(line, metric+" ") && strings.Contains(line, label) }
		if !slices.ContainsFunc(series, has) {
			missing = append(missing, metric+" "+label)
		}
	}
	for _, found := range selector.FindAllStringSubmatch(queries, -1) {
		need(found[1], "")
		for _, match := range labelMatch.FindAllStringSubmatch(found[2], -1) {
			for value := range strings.SplitSeq(match[3], "|") {
				if strings.Contains(value, ".") { // a pattern, such as 5..
					need(found[1], match[1]+`="`)
				} else {
					need(found[1], match[1]+`="`+value+`"`)
				}
			}
		}
	}
	for _, found := range grouping.FindAllStringSubmatch(queries, -1) {
		for label := range strings.SplitSeq(found[1], ", ") {
			need(found[2], label+`="`)
		}
	}
	return missing
}

func TestAlertsDashboardAndRunbookUseOnlyMetricsThatExist(t *testing.T) {
	s := sharedShop(t)
	s.completed(basket(sandboxapi.CardVisa, line(s.stock(1), 1)))
	var queries string
	for _, path := range []string{"deploy/prometheus/alerts.yml", "deploy/grafana/millrace.json", "docs/runbook.md"} {
		content, err := os.ReadFile("../../" + path)
		require.NoError(t, err)
		require.Regexp(t, selector, string(content), path)
		queries += strings.ReplaceAll(string(content), `\"`, `"`)
	}

	// A figure that takes too long to measure is left out of that one scrape.
	untilNone(s, "every metric is exposed", func() []string { return unmet(queries, s.scrape()) })
	assert.Subset(t, unmet(`millrace_order + max by (sku) (millrace_messages_total{outcome="lost"})`, s.scrape()),
		[]string{"millrace_order ", `millrace_messages_total outcome="lost"`, `millrace_messages_total sku="`},
		"the check can fail")
}
