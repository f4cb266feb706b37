package payment

import (
	"errors"
	"time"

	"github.com/millrace/millrace/pkg/service"
)

// config is the service's settings.
type config struct {
	StripeKey           string          `env:"STRIPE_KEY,required" help:"Stripe's secret key, or a restricted one that may write PaymentIntents and refunds and read charges."`
	StripeURL           service.BaseURL `env:"STRIPE_URL" envDefault:"https://api.stripe.com" help:"Where Stripe's API, or the sandbox, answers."`
	StripeWebhookSecret []string        `env:"STRIPE_WEBHOOK_SECRET" help:"The signing secret of the webhook endpoint, or several separated by commas. Unset, webhooks are refused and polling does their work, more slowly."`
	ProviderTimeout     time.Duration   `env:"PROVIDER_TIMEOUT" envDefault:"15s" help:"How long one request to the provider may take before its outcome counts as unknown."`
	ProviderRate        uint            `env:"PROVIDER_RATE" envDefault:"50" help:"The most requests a second that one replica sends to the provider, or 0 for no limit. An authorisation takes two."`
	ProviderConcurrency int             `env:"PROVIDER_CONCURRENCY" envDefault:"1024" help:"The most calls under way for authorisations, and as many again for captures, voids and refunds. A rate limit lowers it to two seconds' worth."`
	RefundResendAfter   time.Duration   `env:"REFUND_RESEND_AFTER" envDefault:"24h" help:"How long the provider is given to finish a refund that it answered with a 500. If there is still no such refund then, it is sent again."`
}

// Validate refuses settings with which no call could be made.
func (c config) Validate() error {
	return errors.Join(
		service.Positive("PROVIDER_TIMEOUT", c.ProviderTimeout),
		service.Positive("PROVIDER_CONCURRENCY", c.ProviderConcurrency),
		service.Positive("REFUND_RESEND_AFTER", c.RefundResendAfter),
	)
}

// concurrency is the size of each bulkhead. They queue together for the rate
// limit, so a large one would only put its calls ahead of the other's.
func (c config) concurrency() int {
	if c.ProviderRate == 0 {
		return c.ProviderConcurrency
	}
	return min(c.ProviderConcurrency, 2*int(c.ProviderRate))
}
