package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/millrace/millrace/pkg/codec"
	"github.com/millrace/millrace/pkg/contract"
)

// Server serves endpoints on a mux, checking each request against its types.
type Server struct {
	huma    huma.API
	explain func(context.Context, error) *Problem
}

// NewServer makes a server. Explain turns a handler's error into a problem,
// unless it is one already.
func NewServer(mux *http.ServeMux, explain func(context.Context, error) *Problem) *Server {
	return &Server{explain: explain, huma: humago.New(textOnlyMux{mux}, huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0", Info: &huma.Info{Title: "Millrace", Version: "1"},
			Components: &huma.Components{
				Schemas: huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer),
			},
		},
		Formats:       map[string]huma.Format{"application/json": jsonFormat, "json": jsonFormat},
		DefaultFormat: "application/json",
	})}
}

type reply[Answer any] struct {
	Location string `header:"Location" hidden:"true"`
	Body     Answer
}

// Serve answers the endpoint with handler, which gets only well-formed requests.
func (e Endpoint[Request, Answer]) Serve(s *Server, handler func(context.Context, Request) (Answer, error)) {
	huma.Register(s.huma, huma.Operation{
		OperationID:   e.ID,
		Method:        e.Method,
		Path:          e.Path,
		DefaultStatus: e.Status,
		Summary:       e.Summary,
		Description:   e.Description,
		Tags:          []string{e.Tag},
		Errors:        e.Errors,

		MaxBodyBytes:                 e.MaxBody + 1, // huma refuses a body that reaches its limit
		BodyReadTimeout:              -1,            // the gateway has read it, under its own deadline
		RejectUnknownQueryParameters: e.StrictQuery,
	}, func(ctx context.Context, request *Request) (*reply[Answer], error) {
		answer, err := handler(ctx, *request)
		if problem, ok := errors.AsType[*Problem](err); ok {
			return nil, problem
		} else if err != nil {
			return nil, s.explain(ctx, err)
		}
		out := &reply[Answer]{Body: answer}
		if created, ok := any(&out.Body).(interface{ Location() string }); ok {
			out.Location = created.Location()
		}
		return out, nil
	})
}

var jsonFormat = huma.Format{
	Marshal: func(w io.Writer, v any) error {
		body, err := codec.Marshal(v)
		if err == nil {
			_, err = w.Write(append(body, '\n'))
		}
		return err
	},
	Unmarshal: func(body []byte, v any) error {
		if contract.HasNUL(body) {
			return errors.New(`text cannot hold a NUL character (\u0000)`)
		}
		return codec.UnmarshalStrict(body, v)
	},
}

// textOnlyMux refuses a URL that PostgreSQL could not take as text.
type textOnlyMux struct{ *http.ServeMux }

func (m textOnlyMux) HandleFunc(pattern string, next func(http.ResponseWriter, *http.Request)) {
	m.ServeMux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		query, err := url.QueryUnescape(r.URL.RawQuery)
		if text := r.URL.Path + query; err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
			const rule = "the path and query must be percent-encoded UTF-8, with no NUL character"
			Refuse(http.StatusBadRequest, rule).ServeHTTP(w, r)
			return
		}
		// A route takes one kind of body, so the label adds nothing, and curl -d gets it wrong.
		r.Header.Del("Content-Type")
		next(w, r)
	})
}

// huma keeps these settings in package variables.
func init() {
	huma.ValidateStrictCasing = true
	huma.NewError = problemFromValidation
}

func problemFromValidation(status int, message string, causes ...error) huma.StatusError {
	const maxShown = 20
	problem := Refuse(status, "%s", message)
	var details []string
	for _, cause := range causes[:min(len(causes), maxShown)] {
		if cause == nil {
			continue
		}
		fault := fieldErrorOf(cause)
		problem.Errors = append(problem.Errors, fault)
		details = append(details, fault.Field+": "+fault.Message)
	}
	if len(details) > 0 {
		problem.Detail = strings.Join(details, "; ")
	}
	return problem
}

func fieldErrorOf(cause error) FieldError {
	detail, ok := errors.AsType[*huma.ErrorDetail](cause)
	if !ok {
		return FieldError{Field: "body", Message: cause.Error()}
	}
	if _, field, nested := strings.Cut(detail.Location, "."); nested { // body.lines, query.limit
		return FieldError{Field: field, Message: detail.Message}
	}
	return FieldError{Field: detail.Location, Message: detail.Message}
}
