package sandbox

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/webhook"

	"github.com/millrace/millrace/pkg/sandboxapi"
	"github.com/millrace/millrace/pkg/service"
)

// pageOf is where the test reaches an intent's challenge.
func (r rig) pageOf(intent *stripe.PaymentIntent) string {
	r.t.Helper()
	path, ok := strings.CutPrefix(intent.NextAction.RedirectToURL.URL, testPublicURL)
	require.True(r.t, ok)
	return r.control.URL + path
}

func (r rig) post(page, result string) (status int, body string) {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodPost, page,
		strings.NewReader(url.Values{"result": {result}}.Encode()))
	require.NoError(r.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	require.NoError(r.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	return response.StatusCode, string(text)
}

func TestOnlyTheFirstAnswerToALiveChallengeCounts(t *testing.T) {
	r := start(t, service.Environment{"MILLRACE_PUBLIC_URL": testPublicURL})
	r.order = "<b>ord</b>"
	const card = sandboxapi.CardChallenged
	passed, failed, late := r.authorize(card), r.authorize(card), r.authorize(card)
	_, err := r.V1PaymentIntents.Cancel(t.Context(), late.ID, nil)
	require.NoError(t, err)

	status, _ := r.post(r.pageOf(passed), "maybe")
	assert.Equal(t, http.StatusBadRequest, status)
	status, _ = r.post(r.pageOf(passed)+"X", "pass")
	assert.Equal(t, http.StatusNotFound, status)
	assert.Zero(t, r.totals())

	for _, step := range []struct {
		intent       *stripe.PaymentIntent
		result, says string
	}{
		{passed, "pass", "approved"}, {passed, "fail", "approved"},
		{failed, "fail", "refused"}, {failed, "pass", "refused"},
		{late, "pass", "cancelled"},
	} {
		_, page := r.post(r.pageOf(step.intent), step.result)
		assert.Contains(t, page, step.says)
		assert.NotContains(t, page, r.order, "an order's ID stays text")
	}
	assert.Equal(t, sandboxapi.Totals{Authorizations: 1, Held: 1000}, r.totals())
}

func TestAWebhookIsSignedAndSentUntilItIsTaken(t *testing.T) {
	events := make(chan stripe.Event, 10)
	var refusedOnce atomic.Bool
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		event, err := webhook.ConstructEvent(body, r.Header.Get("Stripe-Signature"), "whsec_test")
		if assert.NoError(t, err); !refusedOnce.Swap(true) {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		events <- event
	}))
	t.Cleanup(gateway.Close)
	r := start(t, service.Environment{"MILLRACE_GATEWAY_URL": gateway.URL, "MILLRACE_STRIPE_WEBHOOK_SECRET": "whsec_test"})
	expect := func(kind stripe.EventType, id string) {
		select {
		case event := <-events:
			assert.Equal(t, kind, event.Type)
			assert.Equal(t, id, event.GetObjectValue("id"))
			assert.Equal(t, string(r.order), event.GetObjectValue("metadata", "order_id"))
		case <-time.After(patience):
			require.FailNow(t, "no webhook came", kind)
		}
	}

	r.set(sandboxapi.Controls{WebhooksOff: true})
	r.authorize(sandboxapi.CardVisa)
	r.set(sandboxapi.Controls{})
	id := r.authorize(sandboxapi.CardVisa).ID
	expect(stripe.EventTypePaymentIntentAmountCapturableUpdated, id)

	r.set(sandboxapi.Controls{WebhookRepeats: 1})
	require.NoError(t, r.control.Lapse(t.Context(), id))
	expect(stripe.EventTypePaymentIntentCanceled, id)
	expect(stripe.EventTypePaymentIntentCanceled, id)
}
