package inventory

import (
	"errors"
	"time"

	"github.com/millrace/millrace/pkg/service"
)

// config is the service's settings.
type config struct {
	HoldTTL           time.Duration `env:"HOLD_TTL" envDefault:"15m" help:"How long stock is held for a checkout that has not been paid for."`
	MovementRetention time.Duration `env:"MOVEMENT_RETENTION" envDefault:"720h" help:"How long stock movements are kept, and so how old a count's counted_at may be."`
}

// Validate refuses settings under which nothing could be held or counted.
func (c config) Validate() error {
	return errors.Join(
		service.Positive("HOLD_TTL", c.HoldTTL),
		service.Positive("MOVEMENT_RETENTION", c.MovementRetention),
	)
}

func (c config) sweepEvery() time.Duration {
	return min(max(c.HoldTTL/4, 50*time.Millisecond), time.Second)
}
