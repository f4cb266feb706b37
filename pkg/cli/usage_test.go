package cli

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// unusedAPI is for commands that should fail before they call it.
func unusedAPI(t *testing.T) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the API was called: %s", r.URL)
	}))
	t.Cleanup(server.Close)
	return server
}

func execute(ctx context.Context, in io.Reader, typed string) error {
	root := newRoot(nil)
	root.SetArgs(strings.Fields(typed))
	root.SetIn(in)
	root.SetOut(io.Discard)
	return root.ExecuteContext(ctx)
}

func TestAMistypedCommandFailsAndSaysWhy(t *testing.T) {
	server := unusedAPI(t)
	t.Setenv("MILLRACE_API", server.URL)
	for typed, want := range map[string]string{
		"dlq repaly 1":   `unknown command "repaly"`,
		"stock imprt":    `unknown command "imprt"`,
		"dlq show":       "Usage: millrace dlq show ID",
		"audit --jsn":    "See `millrace audit --help`",
		"stock import -": "standard input is empty",

		"dlq list --api " + server.Listener.Addr().String(): "is not a URL such as http://",
	} {
		assert.ErrorContains(t, execute(t.Context(), strings.NewReader(""), typed), want, typed)
	}
}

func TestBenchRefusesAFlagThatItCannotHonour(t *testing.T) {
	t.Parallel()
	ended, cancel := context.WithCancel(t.Context())
	cancel() // so that a flag which slips through starts no stack
	for typed, want := range map[string]string{
		"bench backlog --for 5s":        "--for does not apply to the scenario backlog",
		"bench --orders 100":            "--orders does not apply to the scenario sustained",
		"bench flash --orders 0":        "--orders must be more than 0",
		"bench flash --orders 99999999": "can be at most",
		"bench --ship-after soon":       `"soon" is neither a duration`,
	} {
		assert.ErrorContains(t, execute(ended, nil, typed), want, typed)
	}
}

func TestAnImportThatWaitsForInputCanBeInterrupted(t *testing.T) {
	t.Parallel()
	terminal, keyboard := io.Pipe()
	defer keyboard.Close()
	ctx, interrupt := context.WithCancelCause(t.Context())
	interrupted := errors.New("interrupted")
	go func() {
		_, _ = io.WriteString(keyboard, "sku,on_hand\n") // it returns once the command is reading
		interrupt(interrupted)
	}()
	require.ErrorIs(t, execute(ctx, terminal, "stock import - --api "+unusedAPI(t).URL), interrupted)
}
