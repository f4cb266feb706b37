// Package payment moves an order's money through Stripe: it authorises,
// captures, voids and refunds, and never guesses whether a call took effect.
//
// A command only records what is wanted. [NextCall] reads off the call that
// would bring it about, a worker makes that call outside any transaction, and
// [Decide] takes the answer like any other input.
//
// Read it in this order: payment.go is the state; rules.go takes commands;
// next_call.go and answers.go are the dialogue with the provider; timers.go
// renews and polls. All those are pure. worker.go and stripe.go do the work.
package payment

import (
	"errors"
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/bus"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service"
)

// Service is the payment service.
var Service = service.Define(contract.PaymentService, wire)

// Config is the service's settings.
type Config struct {
	StripeKey           string          `env:"STRIPE_KEY,required" help:"Stripe's secret key, or a restricted one that may write PaymentIntents and refunds and read charges."`
	StripeURL           service.BaseURL `env:"STRIPE_URL" envDefault:"https://api.stripe.com" help:"Where Stripe's API, or the sandbox, answers."`
	StripeWebhookSecret []string        `env:"STRIPE_WEBHOOK_SECRET" help:"The signing secret of the webhook endpoint, or several separated by commas. Unset, webhooks are refused and polling does their work, more slowly."`
	ProviderTimeout     time.Duration   `env:"PROVIDER_TIMEOUT" envDefault:"15s" help:"How long one request to the provider may take before its outcome counts as unknown."`
	ProviderRate        uint            `env:"PROVIDER_RATE" envDefault:"50" help:"The most requests a second that one replica sends to the provider, or 0 for no limit. An authorisation takes two."`
	ProviderConcurrency int             `env:"PROVIDER_CONCURRENCY" envDefault:"1024" help:"The most calls under way for authorisations, and as many again for captures, voids and refunds. A rate limit lowers it to two seconds' worth."`
	RefundResendAfter   time.Duration   `env:"REFUND_RESEND_AFTER" envDefault:"24h" help:"How long the provider is given to finish a refund that it answered with a 500. If there is still no such refund then, it is sent again."`
}

// Validate refuses settings with which no call could be made.
func (c Config) Validate() error {
	return errors.Join(
		service.Positive("PROVIDER_TIMEOUT", c.ProviderTimeout),
		service.Positive("PROVIDER_CONCURRENCY", c.ProviderConcurrency),
		service.Positive("REFUND_RESEND_AFTER", c.RefundResendAfter),
	)
}

// concurrency is the size of each bulkhead. They queue together for the rate
// limit, so a large one would only put its calls ahead of the other's.
func (c Config) concurrency() int {
	if c.ProviderRate == 0 {
		return c.ProviderConcurrency
	}
	return min(c.ProviderConcurrency, 2*int(c.ProviderRate))
}

func wire(rt *service.Runtime, cfg Config) error {
	account := newAccount(cfg, rt.Log, rt.Metrics)
	w := &worker{db: rt.DB, tracer: rt.Tracer, jobs: map[string]job{}, log: rt.Log, lanes: map[queue]*lane{
		authorizations: newLane(account.connect("stripe_authorizations"), cfg.concurrency()),
		settlements:    newLane(account.connect("stripe_settlements"), cfg.concurrency()),
	}}
	w.group = bus.NewGroup(rt.Bus, w.newUnit)
	w.group.Consume(func(u *unit, in bus.Delivery) { u.Need(in.OrderID) }, (*unit).command)

	h := handlers{db: rt.DB, group: w.group, secrets: cfg.StripeWebhookSecret, ledger: account.connect("stripe_ledger")}
	api.GetPayment.Serve(rt.API, h.getPayment)
	api.ListProviderIntents.Serve(rt.API, h.listIntents)
	api.ReceiveStripeEvent.Serve(rt.API, h.receiveEvent)

	rt.Go("call the provider", w.run)
	rt.Go("close the provider's connections", account.closeWhenDone)
	rt.Every("ring timers", pollEvery, w.ringTimers)
	rt.Every("extend leases", pollEvery, w.extendLeases)
	rt.Prefer("provider", account.check)
	return nil
}
