package audit

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/wait"
)

// patience is how long a message may be late, once no other suspect is being cleared.
const patience = 20 * time.Second

// reader reads afresh all that is known of some orders.
type reader func(ctx context.Context, suspects books) (books, error)

// confirm looks at the suspects until each is cleared or accused. An accusation
// takes two looks in a row that find the same, with the order unchanged: what
// the first of them read was then read while the order stood still.
func confirm(ctx context.Context, suspects books, readAgain reader) ([]Breach, error) {
	var breaches []Breach
	lastCleared := time.Now()
	for pause := 100 * time.Millisecond; len(suspects) > 0; pause = min(2*pause, 3*time.Second) {
		if err := wait.For(ctx, pause); err != nil {
			return nil, err
		}
		now := time.Now()
		fresh, err := readAgain(ctx, suspects)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(fresh, func(_ contract.OrderID, f *facts) bool { return len(judge(f, now)) == 0 })
		if len(fresh) < len(suspects) {
			lastCleared = time.Now()
		}
		catchingUp := now.Sub(lastCleared) < patience
		for id, f := range fresh {
			found := judge(f, now)
			stoodStill := f.order.sameAs(suspects[id].order) && slices.Equal(found, judge(suspects[id], now))
			mayBeLag := catchingUp && slices.ContainsFunc(found, func(b Breach) bool { return b.Kind.mayBeLag() })
			if !stoodStill || mayBeLag {
				continue
			}
			for _, breach := range found {
				breach.OrderID = id
				breaches = append(breaches, breach)
			}
			delete(fresh, id)
		}
		suspects = fresh
	}
	return breaches, nil
}
