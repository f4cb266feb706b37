package payment

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service"
	"github.com/millrace/millrace/pkg/service/servicetest"
)

func TestAnotherProgramsIntentIsListedWithNoOrder(t *testing.T) {
	ours := servicetest.NewOrderID()
	shared := httptest.NewServer(reply(http.StatusOK, `{"data": [
		{"id": "pi_1", "metadata": {"order_id": "`+string(ours)+`"}},
		{"id": "pi_2", "metadata": {"order_id": "10482"}},
		{"id": "pi_3", "metadata": {"order_id": "ord_10482"}},
		{"id": "pi_4", "metadata": {"order_id": "01KDC2V7Q8ZJ4M6T1X9B3N5RWE"}}]}`))
	t.Cleanup(shared.Close)
	r := startRig(t, service.Environment{"MILLRACE_STRIPE_URL": shared.URL})

	list, err := api.ListProviderIntents.Call(t.Context(), r.Client, api.Page{Limit: 10})
	require.NoError(t, err)
	var orders []contract.OrderID
	for _, intent := range list.Intents {
		orders = append(orders, intent.OrderID)
	}
	assert.Equal(t, []contract.OrderID{ours, "", "", ""}, orders)
}
