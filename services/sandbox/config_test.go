package sandbox

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestShipAfterIsADurationOrOff(t *testing.T) {
	for text, want := range map[string]delayOrOff{
		"off": {Off: true}, "OFF": {Off: true}, "0s": {}, "90s": {Duration: 90 * time.Second},
	} {
		var got delayOrOff
		require.NoError(t, got.UnmarshalText([]byte(text)))
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"30", "-1s", "never"} {
		require.ErrorContains(t, new(delayOrOff).UnmarshalText([]byte(text)), text)
	}
	require.ErrorContains(t, config{}.Validate(), "MILLRACE_SANDBOX_WAREHOUSE_KEY")
}
