package gateway

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service"
	"github.com/millrace/millrace/pkg/wait"
)

const (
	maxUnreported = 10_000
	maxReport     = 1000
	// reportEvery gathers a script's many requests into few reports.
	reportEvery = 250 * time.Millisecond
)

// recorder tells the console what operators did. It does so afterwards, from
// memory, so that a console that is down stops nobody from mending things. What
// a crash loses here is still in the log.
type recorder struct {
	console    api.Client
	log        *slog.Logger
	unreported chan api.OperatorAction
}

func newRecorder(rt *service.Runtime) *recorder {
	return &recorder{
		console:    rt.PeerAs("action-record", contract.ConsoleService),
		log:        rt.Log,
		unreported: make(chan api.OperatorAction, maxUnreported),
	}
}

func (rec *recorder) note(route api.Route, r *http.Request, status int) {
	if !worthRecording(route, r.URL.Query()) {
		return
	}
	select {
	case rec.unreported <- actionOf(route, r, status):
	default:
		rec.log.Error("too many actions wait for the console, so this one is only in the log",
			"request_id", r.Header.Get(api.RequestIDHeader))
	}
}

func (rec *recorder) run(ctx context.Context) error {
	var batch []api.OperatorAction
	for wait.For(ctx, reportEvery) == nil {
		batch = rec.report(ctx, batch)
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if left := len(rec.report(last, batch)) + len(rec.unreported); left > 0 {
		rec.log.Warn("the console did not take some actions, so they are only in the log", "actions", left)
	}
	return nil
}

// report sends the batch and all that waits behind it, and returns what the console did not take.
func (rec *recorder) report(ctx context.Context, batch []api.OperatorAction) []api.OperatorAction {
	for {
		for len(batch) < maxReport && len(rec.unreported) > 0 {
			batch = append(batch, <-rec.unreported)
		}
		if len(batch) == 0 {
			return nil
		}
		_, err := api.RecordOperatorActions.Call(ctx, rec.console, api.RecordOperatorActionsRequest{Body: batch})
		if err != nil {
			return batch
		}
		if len(batch) < maxReport {
			return nil
		}
		batch = nil
	}
}
