//go:build full

package systemtest

import (
	"github.com/stretchr/testify/require"
	"github.com/stripe/stripe-go/v85"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

// meddler does at the provider and in the databases what no service ever should.
type meddler struct {
	*shop
	stripe *stripe.Client
}

func behindOurBack(s *shop) meddler {
	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{URL: new(s.provider.URL)})
	return meddler{s, stripe.NewClient(sandboxapi.Key, stripe.WithBackends(backends))}
}

// authorize takes a further hold for an order, and returns the intent's ID.
func (m meddler) authorize(id contract.OrderID) string {
	intent, err := m.stripe.V1PaymentIntents.Create(m.t.Context(), &stripe.PaymentIntentCreateParams{
		Amount: new(int64(price)), Currency: new("eur"), PaymentMethod: new("pm_card_visa"),
		CaptureMethod: new("manual"), Confirm: new(true), Metadata: map[string]string{"order_id": string(id)},
	})
	require.NoError(m.t, err)
	return intent.ID
}

func (m meddler) capture(intent string) {
	_, err := m.stripe.V1PaymentIntents.Capture(m.t.Context(), intent, nil)
	require.NoError(m.t, err)
}

func (m meddler) refund(intent string) {
	_, err := m.stripe.V1Refunds.Create(m.t.Context(), &stripe.RefundCreateParams{PaymentIntent: &intent})
	require.NoError(m.t, err)
}

func (m meddler) exec(service contract.Service, sql string, args ...any) {
	tag, err := m.database(service).Exec(m.t.Context(), sql, args...)
	require.NoError(m.t, err)
	require.EqualValues(m.t, 1, tag.RowsAffected(), sql)
}

// run is exec for a statement whose $1 is an order's ID.
func (m meddler) run(service contract.Service, sql string) func(contract.OrderID) {
	return func(id contract.OrderID) { m.exec(service, sql, id) }
}

func (m meddler) editOrder(path, value string) func(contract.OrderID) {
	return m.run(contract.OrderService,
		`UPDATE orders SET record = jsonb_set(record::jsonb, '`+path+`', '`+value+`') WHERE order_id = $1`)
}
