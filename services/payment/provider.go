package payment

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/downstream"
)

// provider is one guarded way to Stripe, with its own bulkhead, breaker and connections.
type provider struct {
	account *account
	guard   *downstream.Client
	stripe  stripeAPI
}

// do makes a call, and returns its answer with a line for the log
// for each request that it took. No decision depends on those lines.
func (p provider) do(ctx context.Context, call Call) (Answer, []api.ProviderCall) {
	var (
		answer   = Answer{Outcome: Deferred} // unless something is sent
		requests []api.ProviderCall
		doubt    bool
	)
	_, err := downstream.Call(ctx, p.guard, func(ctx context.Context) (_ struct{}, err error) {
		began := time.Now()
		answer = Answer{Outcome: Unknown}
		if sent, sendErr := p.stripe.send(ctx, call); sendErr != nil {
			answer, err = classify(call, sendErr)
		} else {
			answer = sent
		}
		answer.Call = call
		doubt = doubt || answer.Outcome == Unknown
		requests = append(requests, logLine(answer, began))
		return struct{}{}, err
	})
	if errors.Is(err, errMisconfigured) {
		p.account.raiseAlarm(call)
	}
	// A retry that was turned away says nothing of the request before it.
	if doubt && answer.Outcome == Deferred {
		answer.Outcome = Unknown
	}
	answer.Call, answer.ResendAfter = call, p.account.RefundResendAfter
	return answer, requests
}

func logLine(a Answer, began time.Time) api.ProviderCall {
	return api.ProviderCall{
		Op: string(a.Call.Op), Key: a.Call.Key, ObjectID: a.ID, Outcome: string(a.Outcome),
		Detail: cmp.Or(a.Refusal.Code, string(a.Status)),
		At:     began.UTC().Truncate(time.Millisecond), Millis: time.Since(began).Milliseconds(),
	}
}
