package console

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/wait"
	"github.com/millrace/millrace/services/console/internal/web"
)

// sampleRetention covers the chart's longest span.
const sampleRetention = 25 * time.Hour

// history keeps the signals for the overview's charts, so that they need no Prometheus.
type history struct {
	db      *pgxpool.Pool
	signals *signals
}

// keep samples on the ticks of the clock, so replicas write the same rows and the first wins.
func (h history) keep(ctx context.Context) error {
	for {
		tick := time.Now().Truncate(web.SampleEvery)
		h.sample(ctx, tick)
		if wait.For(ctx, time.Until(tick.Add(web.SampleEvery))) != nil {
			return nil //nolint:nilerr // the service is stopping
		}
	}
}

// sample leaves a gap in the chart when it fails. The cause has alerts of its own.
func (h history) sample(ctx context.Context, tick time.Time) {
	summary := h.signals.summary()
	if !slices.Contains(summary.Unreachable, string(contract.OrderService)) {
		_ = insertSample(ctx, h.db, web.SampleOf(summary, tick))
	}
}

func (h history) read(ctx context.Context, from time.Time, step time.Duration) ([]web.Sample, error) {
	return selectSamples(ctx, h.db, from, step)
}
