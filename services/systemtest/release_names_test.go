package systemtest

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/cli"
	"github.com/millrace/millrace/pkg/sandboxapi"
	"github.com/millrace/millrace/pkg/testbed/released"
	"github.com/millrace/millrace/pkg/testbed/teststack"
)

// settingRow finds a setting's name and default in the settings reference.
var settingRow = regexp.MustCompile("(?m)^\\| `(MILLRACE_\\w+)` \\| ([^|]*) \\|")

func TestNoReleasedSettingIsRemovedOrMadeRequired(t *testing.T) {
	t.Parallel()
	reference, err := exec.CommandContext(t.Context(), teststack.Binary(t), "settings").Output()
	require.NoError(t, err)
	var today []string
	for _, row := range settingRow.FindAllStringSubmatch(string(reference), -1) {
		today = append(today, row[1])
		if row[2] != "required" {
			today = append(today, row[1]+" is optional")
		}
	}
	assert.Empty(t, released.Missing(t, "settings", cli.Version, today))
}

func TestNoReleasedMetricOrLabelIsRemoved(t *testing.T) {
	s := sharedShop(t)
	s.completed(basket(sandboxapi.CardVisa, line(s.stock(1), 1)))

	// A figure that takes too long to measure is left out of that one scrape.
	untilNone(s, "every released metric is exposed", func() []string {
		var today []string
		for _, series := range s.scrape() {
			name, labels, _ := strings.Cut(series, " ")
			if !strings.HasPrefix(name, "millrace_") {
				continue
			}
			today = append(today, name)
			for _, label := range labelMatch.FindAllStringSubmatch(labels, -1) {
				if label[1] != "service" { // the scraper adds it
					today = append(today, name+" by "+label[1])
				}
			}
		}
		return released.Missing(t, "metrics", cli.Version, today)
	})
}
