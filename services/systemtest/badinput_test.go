package systemtest

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
)

func TestBadInputIsRefusedByNameAndChangesNothing(t *testing.T) {
	s := soleShop(t)
	sku := s.stock(5)
	oneLine := `{"sku": "` + string(sku) + `", "qty": 1, "unit_price_minor": 100}`
	good := `{"currency": "EUR", "payment_method": "pm_card_visa", "lines": [` + oneLine + `]}`
	with := func(old, replacement string) string { return strings.Replace(good, old, replacement, 1) }
	overflowing := with(`"qty": 1, "unit_price_minor": 100`, `"qty": 1000000, "unit_price_minor": 999999999999999`)
	countOrders := func() (n int) {
		require.NoError(t, s.database("order").QueryRow(t.Context(), `SELECT count(*) FROM orders`).Scan(&n))
		return n
	}
	before := countOrders()

	for name, c := range map[string]struct {
		route, body, key string
		status           int
		cause            string
	}{
		"no key":            {body: good, key: " ", status: 400, cause: "Idempotency-Key"},
		"a long key":        {body: good, key: strings.Repeat("k", 256), status: 400, cause: "Idempotency-Key"},
		"no body":           {status: 400, cause: "body"},
		"cut-off JSON":      {body: good[:30], status: 400, cause: "body"},
		"a NUL":             {body: with(`"EUR"`, `"EUR", "reference": "a\u0000"`), status: 400, cause: "NUL"},
		"an unknown field":  {body: with(`"lines"`, `"colour": 1, "lines"`), status: 422, cause: "colour"},
		"no lines":          {body: with(oneLine, ""), status: 422, cause: "lines"},
		"too many lines":    {body: with(oneLine, strings.Repeat(oneLine+",", 2000)+oneLine), status: 422, cause: "lines"},
		"no quantity":       {body: with(`"qty": 1`, `"qty": 0`), status: 422, cause: "lines[0].qty"},
		"half a unit":       {body: with(`"qty": 1`, `"qty": 1.5`), status: 422, cause: "qty"},
		"too many units":    {body: with(`"qty": 1`, `"qty": 1000001`), status: 422, cause: "lines[0].qty"},
		"a negative price":  {body: with(`: 100`, `: -100`), status: 422, cause: "unit_price_minor"},
		"a price in words":  {body: with(`: 100`, `: "1.00"`), status: 422, cause: "unit_price_minor"},
		"an overflow":       {body: overflowing, status: 422, cause: "lines"},
		"a wrong total":     {body: with(`"lines"`, `"total_minor": 99, "lines"`), status: 422, cause: "total_minor"},
		"a huge discount":   {body: with(`"lines"`, `"discount_minor": 101, "lines"`), status: 422, cause: "discount_minor"},
		"no such currency":  {body: with("EUR", "EURO"), status: 422, cause: "currency"},
		"no card":           {body: with(`"payment_method": "pm_card_visa", `, ""), status: 422, cause: "payment_method"},
		"a blank SKU":       {body: with(string(sku), " "), status: 422, cause: "sku"},
		"a long SKU":        {body: with(string(sku), strings.Repeat("x", 129)), status: 422, cause: "sku"},
		"a bad address":     {body: with(`"lines"`, `"email": "a@b\r\nBcc: c@d", "lines"`), status: 422, cause: "email"},
		"a large body":      {body: good + strings.Repeat(" ", api.DefaultMaxBody), status: 413, cause: "body"},
		"a negative count":  {route: "PUT /stock/" + string(sku), body: `{"on_hand": -1}`, status: 422, cause: "on_hand"},
		"no count":          {route: "PUT /stock/" + string(sku), body: `{}`, status: 422, cause: "on_hand"},
		"no such order":     {route: "POST /orders/ord_none/cancel", status: 404, cause: "ord_none"},
		"no such shipment":  {route: "POST /fulfilments/ful_none/ship", status: 404, cause: "ful_none"},
		"no such state":     {route: "GET /orders?state=LOST", status: 422, cause: "state"},
		"a made-up cursor":  {route: "GET /orders?cursor=%25", status: 422, cause: "cursor"},
		"a path of no text": {route: "GET /stock/%ff%00", status: 400, cause: "UTF-8"},
	} {
		method, path, _ := strings.Cut(cmp.Or(c.route, "POST /orders"), " ")
		request, err := http.NewRequestWithContext(t.Context(), method, s.client.URL+path, strings.NewReader(c.body))
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+s.client.Key)
		request.Header.Set("Idempotency-Key", cmp.Or(c.key, rand.Text()))
		response, err := s.client.HTTP.Do(request)
		require.NoError(t, err, name)
		var problem api.Problem
		require.NoError(t, json.NewDecoder(response.Body).Decode(&problem), name)
		require.NoError(t, response.Body.Close())

		assert.Equal(t, c.status, response.StatusCode, "%s: %s", name, problem.Detail)
		assert.Equal(t, "application/problem+json", response.Header.Get("Content-Type"), name)
		assert.Contains(t, problem.Detail, c.cause, name)
	}
	assert.Equal(t, before, countOrders())
	s.assertFree(sku, 5)
}
