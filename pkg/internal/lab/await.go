package lab

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/millrace/millrace/pkg/wait"
)

// Patience is how long the lab waits for anything. It is generous, so that a
// busy machine is never taken for a broken promise.
const Patience = 2 * time.Minute

// Await polls until done reports true. An error only means "not yet", since
// whatever is being asked may be on its way back up.
func Await(ctx context.Context, what string, done func() (bool, error)) error {
	deadline := time.Now().Add(Patience)
	for {
		ok, err := done()
		if ok && err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			return errors.Join(fmt.Errorf("waited %s in vain until %s", Patience, what), err)
		}
		if err := wait.For(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
}
