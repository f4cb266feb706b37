package audit

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"

	"github.com/millrace/millrace/pkg/api"
)

// source is the system under audit.
type source struct{ client api.Client }

// call waits out a service that is busy or restarting, for about half a minute.
func call[Request, Answer any](
	ctx context.Context, s source, e api.Endpoint[Request, Answer], req Request,
) (Answer, error) {
	patiently := retrypolicy.NewBuilder[Answer]().
		HandleIf(func(_ Answer, err error) bool {
			return api.StatusOf(err) == http.StatusServiceUnavailable || api.StatusOf(err) == http.StatusTooManyRequests
		}).
		WithBackoff(100*time.Millisecond, 2*time.Second).WithMaxRetries(18).ReturnLastFailure().Build()
	answer, err := failsafe.With(patiently).WithContext(ctx).Get(func() (Answer, error) { return e.Call(ctx, s.client, req) })
	if api.StatusOf(err) != 0 { // other errors name their route already
		err = fmt.Errorf("%s %s: %w", e.Method, e.Path, err)
	}
	return answer, err
}

func unlessNotFound(err error) error {
	if api.StatusOf(err) == http.StatusNotFound {
		return nil
	}
	return err
}
