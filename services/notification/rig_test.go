package notification_test

import (
	"context"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service"
	"github.com/millrace/millrace/pkg/service/servicetest"
	"github.com/millrace/millrace/pkg/smtpsink"
	"github.com/millrace/millrace/pkg/testbed"
	"github.com/millrace/millrace/services/notification"
)

func TestMain(m *testing.M) { testbed.Main(m) }

const patience, tick = servicetest.Patience, servicetest.Tick

// rig is the service, with a mail server and an order service of its own.
type rig struct {
	*servicetest.Service
	sink   *smtpsink.Sink
	source *source
}

func start(t *testing.T, settings service.Environment) rig {
	t.Helper()
	sink, err := smtpsink.Start(smtpsink.Options{})
	require.NoError(t, err)
	t.Cleanup(sink.Close)
	source := newSource(t)
	env := service.Environment{
		"MILLRACE_ORDER_URL": source.url,
		"MILLRACE_SMTP_URL":  sink.URL(), "MILLRACE_MAIL_FROM": "Example Shop <orders@shop.example>",
		"MILLRACE_WEBHOOK_ALLOW_PRIVATE": "true",
	}
	maps.Copy(env, settings)
	return rig{servicetest.Start(t, notification.Service, env), sink, source}
}

func newOrder() contract.Order {
	id := servicetest.NewOrderID()
	return contract.Order{
		OrderID: id, TotalMinor: 3998, Progress: contract.Progress{State: contract.StateConfirmed},
		Checkout: contract.Checkout{
			Currency: "EUR", Email: "buyer-" + string(id) + "@example.com",
			ShippingAddress: &contract.Address{Line1: "1 Private Lane"},
			Lines:           []contract.Line{{Item: contract.Item{SKU: "KEYBOARD", Qty: 2}, UnitPriceMinor: 1999}},
		},
	}
}

func event(kind contract.Type, order contract.Order, version int) contract.OrderEvent {
	order.Version = version
	return contract.OrderEvent{Kind: kind, Order: order}
}

// confirm sends the confirmation of a new order.
func (r rig) confirm(t *testing.T) contract.Order {
	t.Helper()
	order := newOrder()
	r.Send(t, order.OrderID, event(contract.OrderConfirmed, order, 3))
	return order
}

func (r rig) count(t require.TestingT, sql string, args ...any) (n int) {
	require.NoError(t, r.DB.QueryRow(context.Background(), "SELECT count(*) FROM "+sql, args...).Scan(&n))
	return n
}

func (r rig) awaitCount(t *testing.T, want int, sql string, args ...any) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.Equal(c, want, r.count(c, sql, args...))
	}, patience, tick, sql)
}

// awaitQuiet waits until so many messages have been handled, and nothing is left to deliver.
func (r rig) awaitQuiet(t *testing.T, messages int) {
	t.Helper()
	r.awaitCount(t, messages, "inbox")
	r.awaitCount(t, 0, "deliveries WHERE state = 'PENDING'")
}

func (r rig) mailsTo(order contract.Order) []smtpsink.Mail {
	return slices.DeleteFunc(r.sink.Mails(), func(m smtpsink.Mail) bool { return !slices.Contains(m.To, order.Email) })
}

func (r rig) mailLog(t *testing.T, q api.ListMailsRequest) []api.WebhookDelivery {
	t.Helper()
	list, err := api.ListMails.Call(t.Context(), r.Client, q)
	require.NoError(t, err)
	return list.Deliveries
}

// metric reads one series, or -1 if there is none.
func (r rig) metric(t require.TestingT, series string) float64 {
	resp, err := http.Get(r.Client.URL + "/metrics")
	require.NoError(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	for line := range strings.Lines(string(body)) {
		if text, found := strings.CutPrefix(line, series+" "); found {
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			require.NoError(t, err)
			return value
		}
	}
	return -1
}
