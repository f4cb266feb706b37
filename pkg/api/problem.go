package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// Problem is an RFC 9457 problem document: how every route refuses.
type Problem struct { //nolint:errname // the name that the RFC gives it
	Type   string       `json:"type" example:"about:blank"`
	Title  string       `json:"title" example:"Unprocessable Entity"`
	Status int          `json:"status" example:"422"`
	Detail string       `json:"detail" example:"lines[0].qty: expected number >= 1"`
	Errors []FieldError `json:"errors,omitzero"`
	// RetryAfter travels as the Retry-After header of a 429 or 503.
	RetryAfter time.Duration `json:"-"`
}

// FieldError is one thing wrong with a request.
type FieldError struct {
	Field   string `json:"field" example:"lines[0].qty"`
	Message string `json:"message" example:"expected number >= 1"`
}

// Refuse makes a problem with the status, and a detail formatted as by fmt.Sprintf.
func Refuse(status int, format string, args ...any) *Problem {
	p := &Problem{
		Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...),
	}
	if status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests {
		p.RetryAfter = time.Second
	}
	return p
}

// Invalid makes a 422 that blames one field.
func Invalid(field, format string, args ...any) *Problem {
	message := fmt.Sprintf(format, args...)
	p := Refuse(http.StatusUnprocessableEntity, "%s: %s", field, message)
	p.Errors = []FieldError{{Field: field, Message: message}}
	return p
}

// StatusOf is the HTTP status behind an error, or 0 if it is not a problem.
func StatusOf(err error) int {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p.Status
	}
	return 0
}

func (p *Problem) Error() string { return fmt.Sprintf("%d %s: %s", p.Status, p.Title, p.Detail) }

// GetStatus gives the router the status to answer with.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType gives the router the media type to answer with.
func (*Problem) ContentType(string) string { return "application/problem+json" }

// GetHeaders gives the router the headers to answer with.
func (p *Problem) GetHeaders() http.Header {
	if p.RetryAfter <= 0 {
		return nil
	}
	return http.Header{"Retry-After": {strconv.Itoa(int((p.RetryAfter + time.Second - 1) / time.Second))}}
}

// ServeHTTP answers a request with the problem.
func (p *Problem) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	for name, values := range p.GetHeaders() {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", p.ContentType(""))
	body, _ := json.Marshal(p) // text and numbers always encode
	// With a length, the answer is whole once flushed, though the request's body is still arriving.
	w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
	w.WriteHeader(p.Status)
	_, _ = w.Write(append(body, '\n')) // fails only if the caller has gone
}
