package downstream_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/downstream"
)

// serve returns a client, and a maker of requests that go to handler.
func serve(
	t *testing.T, cfg downstream.Config, handler http.HandlerFunc,
) (*downstream.Client, func(method string) *http.Request) {
	t.Parallel()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c := downstream.New(cfg, nil)
	t.Cleanup(c.Close)
	return c, func(method string) *http.Request {
		req, err := http.NewRequestWithContext(t.Context(), method, server.URL, nil)
		require.NoError(t, err)
		return req
	}
}

func status(resp *http.Response, err error) (int, error) {
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, resp.Body.Close()
}

func headersThenSilence(w http.ResponseWriter, r *http.Request) {
	_, _ = io.WriteString(w, "first")
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

func TestA500IsAResponseThatOpensTheBreakerAndOnlyGetIsResent(t *testing.T) {
	var requests, connections atomic.Int32
	c, request := serve(t, downstream.Config{
		Attempts: 3, Backoff: time.Millisecond, BreakAfter: 2, OpenFor: time.Hour,
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			connections.Add(1)
			return (&net.Dialer{}).DialContext(ctx, network, address)
		},
	}, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		http.Error(w, "broken", http.StatusInternalServerError)
	})

	for method, want := range map[string]int32{http.MethodPost: 1, http.MethodGet: 3} {
		code, err := status(c.Do(request(method)))
		require.NoError(t, err)
		assert.Equal(t, http.StatusInternalServerError, code)
		assert.Equal(t, want, requests.Swap(0), method)
	}
	assert.EqualValues(t, 1, connections.Load(), "failed attempts give their connection back")
	_, err := status(c.Do(request(http.MethodGet)))
	assert.ErrorIs(t, err, downstream.ErrBreakerOpen)
}

func TestAServerThatShedsLoadOpensNoBreaker(t *testing.T) {
	c, request := serve(t, downstream.Config{BreakAfter: 1}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	code, err := status(c.Do(request(http.MethodPost)))
	require.NoError(t, err)
	assert.Equal(t, http.StatusServiceUnavailable, code)
	assert.Zero(t, c.OpenFor())
}

func TestTheTimeoutCoversTheBody(t *testing.T) {
	c, request := serve(t, downstream.Config{Timeout: 50 * time.Millisecond}, headersThenSilence)
	_, err := status(c.Do(request(http.MethodGet)))
	assert.ErrorIs(t, err, downstream.ErrTimeout)
}

func TestAnOversizedBodyIsRefused(t *testing.T) {
	c, request := serve(t, downstream.Config{MaxBody: 4}, headersThenSilence)
	_, err := status(c.Do(request(http.MethodGet)))
	assert.ErrorContains(t, err, "over 4 bytes")
}

func TestAStreamKeepsItsPlaceInTheBulkheadUntilClosed(t *testing.T) {
	c, request := serve(t, downstream.Config{Concurrency: 1}, headersThenSilence)
	stream, err := c.Stream(request(http.MethodGet), time.Minute)
	require.NoError(t, err)
	_, err = io.ReadFull(stream.Body, make([]byte, len("first")))
	require.NoError(t, err)

	_, err = status(c.Stream(request(http.MethodGet), time.Minute))
	require.ErrorIs(t, err, downstream.ErrBulkheadFull)

	require.NoError(t, stream.Body.Close())
	_, err = status(c.Stream(request(http.MethodGet), time.Minute))
	assert.NoError(t, err)
}

func TestAStreamWithoutHeadersTimesOutAndOpensTheBreaker(t *testing.T) {
	c, request := serve(t, downstream.Config{BreakAfter: 1, OpenFor: time.Hour}, func(_ http.ResponseWriter, r *http.Request) {
		<-r.Context().Done()
	})
	_, err := status(c.Stream(request(http.MethodGet), 50*time.Millisecond))
	require.ErrorIs(t, err, downstream.ErrTimeout)
	assert.Positive(t, c.OpenFor())
}
