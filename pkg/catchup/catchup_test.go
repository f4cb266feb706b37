package catchup

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
	"github.com/millrace/millrace/pkg/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// follow gives a follower of an order service that lists two changes a page. The
// order service has one change of each age, oldest first, and names them ord_0, ord_1 and so on.
func follow(t *testing.T, ages ...time.Duration) *Follower {
	t.Helper()
	t.Parallel()
	var changes []api.OrderChange
	for i, age := range ages {
		id := contract.OrderID(fmt.Sprint("ord_", i))
		changes = append(changes, api.OrderChange{OrderID: id, UpdatedAt: pg.Now().Add(-age)})
	}
	list := func(_ context.Context, req api.ListOrderChangesRequest) (api.OrderChangeList, error) {
		found := slices.DeleteFunc(slices.Clone(changes), func(c api.OrderChange) bool {
			return c.UpdatedAt.Before(req.From) || !c.UpdatedAt.Before(req.To) || string(c.OrderID) <= req.Cursor
		})
		page, more := api.Paginate(found, 2, func(c api.OrderChange) string { return string(c.OrderID) })
		return api.OrderChangeList{Changes: page, More: more}, nil
	}
	mux := http.NewServeMux()
	api.ListOrderChanges.Serve(api.NewServer(mux, nil), list)
	orderService := httptest.NewServer(mux)
	t.Cleanup(orderService.Close)

	db, err := pg.Open(t.Context(), testbed.Database(t))
	require.NoError(t, err)
	t.Cleanup(db.Close)
	_, err = db.Exec(t.Context(), `CREATE TABLE sweeps (name text PRIMARY KEY, through timestamptz NOT NULL)`)
	require.NoError(t, err)

	f := New(db, api.Client{URL: orderService.URL}, time.Hour)
	f.started = time.Time{}
	return f
}

// run says how often one run showed each order.
func run(t *testing.T, f *Follower, since time.Time) map[contract.OrderID]int {
	t.Helper()
	seen := map[contract.OrderID]int{}
	require.NoError(t, f.Run(t.Context(), since, func(_ context.Context, changes []api.OrderChange) error {
		for _, c := range changes {
			seen[c.OrderID]++
		}
		return nil
	}))
	return seen
}

func TestBothSweepsReadEveryPageOnceAndLeaveWhatIsTooOldOrTooNew(t *testing.T) {
	f := follow(t, 9*time.Hour, 5*time.Hour, 4*time.Hour, 3*time.Hour, time.Minute)
	since := time.Now().Add(-6 * time.Hour)
	assert.Equal(t, map[contract.OrderID]int{"ord_1": 2, "ord_2": 2, "ord_3": 2}, run(t, f, since))
	assert.Empty(t, run(t, f, since))
}

func TestASweepThatFailsGoesOnFromItsLastWholePage(t *testing.T) {
	f := follow(t, 5*time.Hour, 4*time.Hour, 3*time.Hour)
	err := f.Run(t.Context(), time.Time{}, func(_ context.Context, changes []api.OrderChange) error {
		if changes[0].OrderID == "ord_2" {
			return assert.AnError
		}
		return nil
	})
	require.ErrorIs(t, err, assert.AnError)
	// Only the second sweep, which had not begun, sees ord_0.
	assert.Equal(t, map[contract.OrderID]int{"ord_0": 1, "ord_1": 2, "ord_2": 2}, run(t, f, time.Time{}))
}

func TestChangesWhoseEventsAreStillQueuedAreLeftUntilTheQueueIsIdle(t *testing.T) {
	f := follow(t, 9*time.Hour, 3*time.Hour)
	f.NoteEvent(time.Now().Add(-5 * time.Hour))
	assert.Equal(t, map[contract.OrderID]int{"ord_0": 2}, run(t, f, time.Time{}))
	assert.Equal(t, map[contract.OrderID]int{"ord_1": 2}, run(t, f, time.Time{}))
}
