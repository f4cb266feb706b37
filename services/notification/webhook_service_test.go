package notification_test

import (
	"net/http"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service"
)

func TestAnEndpointGetsEachEventItAskedForOnceAndSigned(t *testing.T) {
	t.Parallel()
	r := start(t, nil)
	r.Replica(t, nil)
	all, some := r.subscribe(t, http.StatusOK), r.subscribe(t, http.StatusNoContent, "Shipped", contract.OrderConfirmed)
	order := newOrder()
	for range 3 {
		r.Send(t, order.OrderID, event(contract.OrderConfirmed, order, 3), contract.FulfilmentOpened{FulfilmentID: "ful_1"},
			event(contract.OrderUpdated, order, 4), event(contract.OrderUpdated, order, 5))
	}
	r.awaitQuiet(t, 12)
	require.Len(t, all.got(""), 4)
	require.Len(t, some.got(""), 1)

	verifier, err := standardwebhooks.NewWebhook(all.Secret)
	require.NoError(t, err)
	for _, got := range all.got("") {
		assert.NoError(t, verifier.Verify(got.body, got.header))
	}
	other := some.got("")[0]
	assert.Error(t, verifier.Verify(other.body, other.header), "each endpoint has its own secret")

	first := r.log(t, all, api.ListWebhookDeliveriesRequest{Page: api.Page{Limit: 3}})
	rest := r.log(t, all, api.ListWebhookDeliveriesRequest{Page: api.Page{Cursor: first.NextCursor}})
	assert.Len(t, first.Deliveries, 3)
	require.Len(t, rest.Deliveries, 1)

	again := api.WebhookDeliveryRequest{
		WebhookID: some.WebhookID, DeliveryID: api.DeliveryID(other.header.Get("webhook-id")),
	}
	_, err = api.ResendWebhookDelivery.Call(t.Context(), r.Client, again)
	require.NoError(t, err)
	r.awaitQuiet(t, 12)
	require.Len(t, some.got(""), 2)
	assert.EqualValues(t, again.DeliveryID, some.got("")[1].header.Get("webhook-id"))

	again.WebhookID = all.WebhookID
	_, err = api.ResendWebhookDelivery.Call(t.Context(), r.Client, again)
	assert.Equal(t, http.StatusNotFound, api.StatusOf(err))
}

func TestFailingEndpointsDelayNoOtherAndGetEverythingInTheEnd(t *testing.T) {
	t.Parallel()
	r := start(t, service.Environment{"MILLRACE_WEBHOOK_TIMEOUT": "1h"})
	hanging, failing := r.subscribe(t, 0), r.subscribe(t, http.StatusInternalServerError)
	healthy := r.subscribe(t, http.StatusOK)
	const orders, bulkhead = 40, 16
	for range orders {
		r.confirm(t)
	}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.Len(c, healthy.got(""), orders)
		assert.EqualValues(c, bulkhead, hanging.requests.Load())
		assert.Positive(c, r.metric(c, `millrace_downstream_breaker_state{downstream="`+string(failing.WebhookID)+`"}`))
	}, patience, tick)

	_, err := api.DeleteWebhook.Call(t.Context(), r.Client, api.WebhookRequest{WebhookID: hanging.WebhookID})
	require.NoError(t, err)
	failing.status.Store(http.StatusOK)
	require.Eventually(t, func() bool { return len(failing.got("")) == orders }, patience, tick)

	r.Replica(t, nil) // which tidies up as it starts
	r.awaitCount(t, 2, "webhooks")
	assert.Equal(t, 3*orders, r.count(t, "deliveries"), "the mail's, and the two endpoints' that are left")
}

func TestARedirectIsAFailureAndRetriesEnd(t *testing.T) {
	t.Parallel()
	r := start(t, service.Environment{"MILLRACE_DELIVERY_RETRY_FOR": "1us"})
	rec := r.subscribe(t, http.StatusTemporaryRedirect)
	order := r.confirm(t)
	r.awaitQuiet(t, 1)
	log := r.log(t, rec, api.ListWebhookDeliveriesRequest{OrderID: order.OrderID, State: api.DeliveryFailed}).Deliveries
	require.Len(t, log, 1)
	assert.Equal(t, http.StatusTemporaryRedirect, log[0].Attempts[0].Status)
	assert.EqualValues(t, 1, rec.requests.Load())

	// One probe at a time could not get through these before the test's patience ends.
	const orders = 100
	for range orders {
		r.confirm(t)
	}
	r.awaitQuiet(t, 1+orders)
	failed := r.log(t, rec, api.ListWebhookDeliveriesRequest{State: api.DeliveryFailed, Page: api.Page{Limit: 1000}})
	assert.Len(t, failed.Deliveries, 1+orders)
}

func TestALoopbackEndpointIsRefusedWhenAddedAndWhenDialled(t *testing.T) {
	t.Parallel()
	r := start(t, nil)
	rec := r.subscribe(t, http.StatusOK)
	byName := api.NewWebhook{URL: strings.Replace(rec.URL, "127.0.0.1", "localhost", 1)}
	_, err := api.CreateWebhook.Call(t.Context(), r.Client, api.CreateWebhookRequest{Body: byName})
	require.NoError(t, err)
	r.Stop()

	r.Service = r.Replica(t, service.Environment{"MILLRACE_WEBHOOK_ALLOW_PRIVATE": ""})
	_, err = api.CreateWebhook.Call(t.Context(), r.Client, api.CreateWebhookRequest{Body: api.NewWebhook{URL: rec.URL}})
	assert.ErrorContains(t, err, "url: not a public address")
	r.confirm(t)
	r.awaitCount(t, 2, `deliveries WHERE attempts -> 0 ->> 'error' LIKE '%not a public address%'`)
	assert.Zero(t, rec.requests.Load())
}

func TestEndpointsAreCheckedListedAndLimited(t *testing.T) {
	t.Parallel()
	r := start(t, nil)
	url := r.subscribe(t, http.StatusOK).URL
	create := func(events ...contract.Type) error {
		_, err := api.CreateWebhook.Call(t.Context(), r.Client, api.CreateWebhookRequest{
			Body: api.NewWebhook{URL: url, Events: events},
		})
		return err
	}
	assert.ErrorContains(t, create(contract.OrderPlaced, "AuthorizePayment"), "events[1]: is not one of [OrderPlaced")
	for range 19 {
		require.NoError(t, create())
	}
	assert.Equal(t, http.StatusConflict, api.StatusOf(create()))

	first, err := api.ListWebhooks.Call(t.Context(), r.Client, api.ListWebhooksRequest{Page: api.Page{Limit: 15}})
	require.NoError(t, err)
	rest, err := api.ListWebhooks.Call(t.Context(), r.Client,
		api.ListWebhooksRequest{Page: api.Page{Cursor: first.NextCursor}})
	require.NoError(t, err)
	require.Len(t, rest.Webhooks, 5)
	assert.Equal(t, "test", rest.Webhooks[0].CreatedBy)

	for _, want := range []int{0, http.StatusNotFound} {
		_, err = api.DeleteWebhook.Call(t.Context(), r.Client, api.WebhookRequest{WebhookID: rest.Webhooks[0].WebhookID})
		assert.Equal(t, want, api.StatusOf(err))
	}
	assert.NoError(t, create())
}
