package systemtest

import (
	"crypto/rand"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/sandboxapi"
	"github.com/millrace/millrace/pkg/testbed/teststack"
)

// shop plays the storefront, the warehouse and the operator of one stack.
type shop struct {
	*devstack.Stack
	t *testing.T
	// client calls the gateway as an operator.
	client   api.Client
	provider sandboxapi.Client
}

func open(t *testing.T, stack *devstack.Stack) *shop {
	transport := &http.Transport{MaxIdleConnsPerHost: 256}
	t.Cleanup(transport.CloseIdleConnections)
	return &shop{
		Stack: stack, t: t, provider: sandboxapi.Client{URL: stack.Info().Provider},
		client: api.Client{URL: stack.Info().API, Key: devstack.OperatorKey, HTTP: &http.Client{Transport: transport}},
	}
}

// with is the same shop, for a subtest.
func (s *shop) with(t *testing.T) *shop { return open(t, s.Stack) }

// try calls a route as a good client does: again, while the answer is none or a 5xx.
// It is safe in any goroutine.
func try[Request, Answer any](s *shop, route api.Endpoint[Request, Answer], request Request) (Answer, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(poll) {
		answer, err := route.Call(s.t.Context(), s.client, request)
		status := api.StatusOf(err)
		certain := err == nil || (status > 0 && status < http.StatusInternalServerError)
		if certain || time.Now().After(deadline) || s.t.Context().Err() != nil {
			return answer, err
		}
	}
}

// must is try for a call that has to succeed.
func must[Request, Answer any](s *shop, route api.Endpoint[Request, Answer], request Request) Answer {
	s.t.Helper()
	answer, err := try(s, route, request)
	require.NoError(s.t, err, route.ID)
	return answer
}

func newKey() api.Idempotent { return api.Idempotent{IdempotencyKey: rand.Text()} }

// millrace runs a client command against the stack, and returns what it printed.
func (s *shop) millrace(args ...string) string {
	s.t.Helper()
	command := exec.CommandContext(s.t.Context(), teststack.Binary(s.t), args...)
	command.Env = append(os.Environ(), "MILLRACE_API="+s.client.URL, "MILLRACE_KEY="+s.client.Key)
	output, err := command.CombinedOutput()
	require.NoError(s.t, err, "%s", output)
	return string(output)
}
