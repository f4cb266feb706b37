package api_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/millrace/millrace/pkg/api"
)

func TestACallThatFailsNamesItsRouteAndKeepsItsCause(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	_, err := api.GetHealth.Call(ctx, api.Client{URL: server.URL}, api.None{})
	assert.ErrorContains(t, err, "GET /healthz: ")
	assert.ErrorIs(t, err, context.Canceled)
}
