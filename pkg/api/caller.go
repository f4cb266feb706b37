package api

import (
	"context"
	"crypto/rand"
	"net/http"
)

// The gateway tells a service who is calling with these headers, beside the internal token.
const (
	CallerHeader = "Millrace-Caller"
	// RequestIDHeader becomes the causation ID of the messages that a request leads to.
	RequestIDHeader = "X-Request-Id"
)

// Caller is who made a request, as the gateway vouched for it.
type Caller struct {
	// Name is that of the key. It outlasts the key's rotation.
	Name      string
	RequestID string
}

// RequestIDPrefix starts a request's ID.
const RequestIDPrefix = "req"

// NewRequestID makes an ID for a request that has just arrived.
func NewRequestID() string { return RequestIDPrefix + "_" + rand.Text() }

type callerKey struct{}

// WithCaller notes the request's caller in its context. Use it only on a
// request that has shown the internal token.
func WithCaller(r *http.Request) *http.Request {
	caller := Caller{Name: r.Header.Get(CallerHeader), RequestID: r.Header.Get(RequestIDHeader)}
	if caller.RequestID == "" {
		caller.RequestID = NewRequestID()
	}
	return r.WithContext(context.WithValue(r.Context(), callerKey{}, caller))
}

// CallerOf is the caller of the request that ctx belongs to.
func CallerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}
