package systemtest

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/testbed/teststack"
)

func TestTheSettingsReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	generated, err := exec.CommandContext(t.Context(), teststack.Binary(t), "settings").Output()
	require.NoError(t, err)
	kept, err := os.ReadFile("../../docs/settings.md")
	require.NoError(t, err)
	assert.Equal(t, string(generated), string(kept), "run: go run . settings > docs/settings.md")
	assert.NotContains(t, string(generated), "|  |\n", "a setting has no help")
}

func TestStartUpNamesEveryWrongSettingOfEveryServiceAndEveryUnreadOne(t *testing.T) {
	t.Parallel()
	run := exec.CommandContext(t.Context(), teststack.Binary(t), "run", "all")
	run.Env = []string{
		"MILLRACE_HOLD_TTL=15", "MILLRACE_ORDER_NUDGE_AFTER=soon", "MILLRACE_NUDGE_RATE=0", "MILLRACE_SMTP_URL=mail",
		"MILLRACE_HOLD_TLL=15m", "MILLRACE_API=http://gateway.invalid",
	}
	output, err := run.CombinedOutput()
	require.Error(t, err)
	for _, name := range []string{
		"HOLD_TTL", "ORDER_NUDGE_AFTER", "NUDGE_RATE", "SMTP_URL", // wrong
		"KEYS", "STRIPE_KEY", "DATABASE_URL", "BROKER_URLS", "INTERNAL_TOKEN", // missing
	} {
		assert.Regexp(t, `(?m)^  MILLRACE_`+name+`\b`, string(output))
	}
	assert.Regexp(t, `nothing reads.*MILLRACE_HOLD_TLL`, string(output))
	assert.NotRegexp(t, `nothing reads.*MILLRACE_(API|HOLD_TTL|ORDER_NUDGE_AFTER)`, string(output))
}
