package sandbox

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// config is the service's settings.
type config struct {
	ShipAfter     delayOrOff    `env:"SHIP_AFTER" envDefault:"off" help:"How long after an order reaches the warehouse the robot ships it, or off."`
	WarehouseKey  string        `env:"SANDBOX_WAREHOUSE_KEY" help:"The API key that the robot calls the gateway with."`
	WebhookSecret []string      `env:"STRIPE_WEBHOOK_SECRET" help:"The sandbox signs its webhooks with the first of these. Unset, it sends none."`
	Latency       time.Duration `env:"SANDBOX_LATENCY" envDefault:"0s" help:"How long the provider takes over each request."`
	Rate          uint          `env:"SANDBOX_RATE" envDefault:"0" help:"How many requests a second the provider lets in, or 0 for no limit."`
}

// Validate refuses a robot that could not sign in.
func (c config) Validate() error {
	if !c.ShipAfter.Off && c.WarehouseKey == "" {
		return errors.New("MILLRACE_SANDBOX_WAREHOUSE_KEY is required unless MILLRACE_SHIP_AFTER is off")
	}
	return nil
}

// delayOrOff is a duration, or the word off.
type delayOrOff struct {
	time.Duration
	Off bool
}

// UnmarshalText reads the setting.
func (d *delayOrOff) UnmarshalText(text []byte) (err error) {
	if d.Off = strings.EqualFold(string(text), "off"); d.Off {
		return nil
	}
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration < 0 {
		return fmt.Errorf("%q is neither off nor a duration such as 0s, 30s or 5m", text)
	}
	return nil
}
