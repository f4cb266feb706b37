package drill

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/internal/lab"
	"github.com/millrace/millrace/pkg/internal/lab/naive"
)

// naiveShop runs on the same servers and provider as Millrace.
type naiveShop struct {
	*naive.Process
	scene  *scene
	config naive.Config
}

// startNaiveShop starts the naive shop. The caller must Kill it.
func (s *scene) startNaiveShop(config naive.Config) *naiveShop {
	broker := get(url.Parse(s.Info().Broker))
	broker.Host = s.Links[devstack.RabbitMQ].Address()
	config.Postgres, config.Broker, config.Provider = s.Info().Postgres, broker.String(), s.Info().Provider
	return &naiveShop{Process: get(naive.Start(s.ctx, config)), scene: s, config: config}
}

// revive keeps the pointer, so that a deferred Kill reaches the new process.
func (n *naiveShop) revive() { *n.Process = *get(naive.Start(n.scene.ctx, n.config)) }

// sale is one checkout at the naive shop, as the customer saw it.
type sale struct {
	api.NewOrder
	status string
	took   time.Duration
}

// checkout may be called from any goroutine.
func (n *naiveShop) checkout(order api.NewOrder) (sale, error) {
	began := time.Now()
	response, err := (&http.Client{Timeout: lab.Patience}).PostForm(n.URL, url.Values{
		"order": {order.Reference}, "amount": {fmt.Sprint(int64(price))},
		"card": {order.PaymentMethod}, "email": {order.Email},
	})
	if err != nil {
		return sale{}, fmt.Errorf("check out at the naive shop: %w", err)
	}
	defer response.Body.Close()
	return sale{order, response.Status, time.Since(began).Round(time.Millisecond)}, nil
}

// charges is what the naive shop has done at the provider since it was last asked.
// Its intents are the ones that name no order.
func (n *naiveShop) charges() lab.Account {
	ledger, foreign := lab.Ledger{}, n.scene.Record.ForeignIntents
	for _, intent := range get(n.scene.Provider.Ledger(n.scene.ctx, "")) {
		if intent.OrderID == "" && !foreign[intent.ID] {
			foreign[intent.ID] = true
			ledger.Enter("", intent)
		}
	}
	return ledger[""]
}

// state is empty if the shop has no such order.
func (n *naiveShop) state(sold sale) (state contract.OrderState) {
	conn := get(pgx.Connect(n.scene.ctx, n.config.Postgres))
	defer conn.Close(n.scene.ctx)
	const query = `SELECT coalesce((SELECT state FROM orders WHERE id = $1), '')`
	must(conn.QueryRow(n.scene.ctx, query, sold.Reference).Scan(&state))
	return state
}

// judge puts a sale through the very check that judges Millrace, which must find the harm.
func (n *naiveShop) judge(sold sale, charges lab.Account, harm lab.Harm) {
	id := contract.OrderID(sold.Reference)
	record := lab.NewRecord()
	record.Purchases[id] = lab.Purchase{Checkout: sold.Checkout}
	order := contract.Order{OrderID: id, Checkout: sold.Checkout, TotalMinor: price}
	order.State = n.state(sold)
	books := lab.Books{Orders: []api.OrderRecord{{Order: order}}, Ledger: lab.Ledger{id: charges}}
	breaches := lab.Check(record, books)
	if i := slices.IndexFunc(breaches, func(b lab.Breach) bool { return b.Harm == harm }); i >= 0 {
		n.scene.expectHarm(true, "check", "%s", breaches[i])
	} else {
		n.scene.expectHarm(false, "check", "nothing was found to be %s", harm)
	}
}
