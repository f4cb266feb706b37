package payment

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/stripe/stripe-go/v85"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/downstream"
)

// errMisconfigured marks a fault in the shop's account or settings. It is an
// operator's alarm, and must never reach a customer as a decline.
var errMisconfigured = errors.New("the provider does not accept this account's key, mode or address")

var accountFaults = []stripe.ErrorCode{
	stripe.ErrorCodeAccountInvalid,
	stripe.ErrorCodeAPIKeyExpired,
	stripe.ErrorCodeLivemodeMismatch,
	stripe.ErrorCodeSecretKeyRequired,
	stripe.ErrorCodeTestmodeChargesOnly,
}

// testKeyOnLiveCard is all that tells a test key, left in production, from a card
// that does not exist. The other way round the card is no use under any key.
const testKeyOnLiveCard = "exists in live mode"

// callersParams are the IDs that come from outside, and so may well name nothing.
var callersParams = []string{"payment_method", "customer", "starting_after"}

// classify says what a failed request means for the payment. It returns err
// marked for the downstream client: whether to retry, and whether to count it.
func classify(call Call, err error) (Answer, error) {
	cause, ok := errors.AsType[*stripe.Error](err)
	if !ok {
		// Not Stripe's word: a timeout, a dropped connection, a proxy's error page.
		return Answer{Outcome: Unknown}, err
	}
	status, header := cause.HTTPStatusCode, cause.LastResponse.Header
	shouldRetry := header.Get("Stripe-Should-Retry")
	// A fault at Stripe, or at a party that it depends on, says nothing of whether the call took effect.
	fault := status >= http.StatusInternalServerError || status == http.StatusFailedDependency ||
		cause.Type == stripe.ErrorTypeAPI
	answer := func(outcome Outcome) Answer { return Answer{Outcome: outcome, Refusal: refusalOf(cause)} }

	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden, slices.Contains(accountFaults, cause.Code):
		return answer(Deferred), downstream.Final(errMisconfigured) // Stripe's own message quotes part of the key
	case status == http.StatusNotFound && !slices.Contains(callersParams, cause.Param),
		strings.Contains(cause.Msg, testKeyOnLiveCard):
		// An intent made under another account's key must not stop this account's payments.
		return answer(Deferred), downstream.Definite(errMisconfigured)
	case status == http.StatusTooManyRequests, cause.Code == stripe.ErrorCodeRateLimit:
		return answer(Deferred), downstream.Final(err)
	case status == http.StatusConflict, cause.Code == stripe.ErrorCodeIdempotencyKeyInUse:
		return answer(Unknown), downstream.Definite(err) // an earlier request with this key is still running
	case fault && header.Get("Idempotent-Replayed") == "true":
		return answer(Spent), downstream.Definite(err)
	case fault && shouldRetry == "false":
		return answer(Unknown), downstream.Final(err)
	case fault, status == http.StatusRequestTimeout, shouldRetry == "true":
		return answer(Unknown), err
	case call.Op == OpCapture && cause.Code == stripe.ErrorCodeChargeExpiredForCapture:
		return Answer{Outcome: Answered, Status: Cancelled, ID: call.IntentID}, downstream.Definite(err)
	case cause.Type == stripe.ErrorTypeIdempotency,
		cause.Code == stripe.ErrorCodePaymentIntentUnexpectedState && call.Op != OpRefund:
		return answer(Spent), downstream.Definite(err)
	default:
		return answer(Refused), downstream.Definite(err)
	}
}

func refusalOf(cause *stripe.Error) contract.Refusal {
	return contract.Refusal{
		Code:    cmp.Or(string(cause.DeclineCode), string(cause.Code), string(cause.Type)),
		Message: cause.Msg,
	}
}
