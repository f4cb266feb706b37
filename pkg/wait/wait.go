// Package wait is time.Sleep for code that can be told to stop.
package wait

import (
	"context"
	"time"
)

// For waits until d has passed or ctx has ended. If ctx has ended, it returns the cause.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return context.Cause(ctx)
}
