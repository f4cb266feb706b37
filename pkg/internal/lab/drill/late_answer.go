package drill

import (
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/internal/lab"
	"github.com/millrace/millrace/pkg/internal/lab/naive"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

func lateAnswer(s *scene) {
	const timeout = time.Second
	s.stock(plenty)
	s.configure(contract.PaymentService, "MILLRACE_PROVIDER_TIMEOUT="+timeout.String())
	s.setProvider(sandboxapi.Controls{WebhooksOff: true})
	shop := s.startNaiveShop(naive.Config{ProviderTimeout: timeout})
	defer shop.Kill()

	s.say("The provider does what it is asked at once, but answers after 3 s. Both shops give up after %s.\n"+
		"The naive one takes that for a failure, and tries again with no idempotency key.", timeout)
	sold := get(shop.checkout(s.basket(sandboxapi.CardSlow)))
	charges := shop.charges()
	s.show("naive", "%s after %s", sold.status, sold.took)
	s.show("provider", "%s", charges)
	shop.judge(sold, charges, lab.ChargedTwice)

	s.say("Millrace records the outcome as unknown, and finds out what happened under the same key.")
	ids := s.buy(1, sandboxapi.CardSlow)
	s.complete(ids)
	unknown := 0
	for _, call := range get(lab.Ask(s.ctx, s.Rig, api.GetPayment, api.OrderRequest{OrderID: ids[0]})).Calls {
		s.show("payment", "%-11s %-8s after %4d ms, key %s", call.Op, call.Outcome, call.Millis, call.Key)
		if call.Outcome == "UNKNOWN" {
			unknown++
		}
	}
	account := s.account(ids)
	s.expect(unknown > 0 && account.Authorizations == 1 && account.Captured == price, "provider",
		"after %d timeouts: %s", unknown, account)
	s.setProvider(sandboxapi.Controls{})
}
