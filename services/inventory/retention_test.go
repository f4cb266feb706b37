package inventory_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/pg"
	"github.com/millrace/millrace/pkg/service/servicetest"
	"github.com/millrace/millrace/services/inventory"
)

func TestOnlyMovementsAndKeysPastTheirRetentionArePruned(t *testing.T) {
	t.Parallel()
	s := servicetest.Start(t, inventory.Service, nil)
	for key, delta := range map[string]int64{"old": 1, "recent": 2} {
		_, err := adjust(t, s.Client, key, "MUG", delta)
		require.NoError(t, err)
	}
	s.Stop()
	_, err := s.DB.Exec(t.Context(),
		`UPDATE movements SET recorded_at = now() - interval '1 day' * CASE delta WHEN 1 THEN 31 ELSE 29 END`)
	require.NoError(t, err)
	_, err = s.DB.Exec(t.Context(),
		`UPDATE idempotency_keys SET created_at = now() - interval '1 day' * CASE WHEN key LIKE '%old' THEN 9 ELSE 7 END`)
	require.NoError(t, err)

	restarted := shop{Service: s.Replica(t, nil)}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		left, err := pg.Values[string](t.Context(), s.DB,
			`SELECT delta::text FROM movements UNION ALL SELECT key FROM idempotency_keys`)
		require.NoError(c, err)
		assert.ElementsMatch(c, []string{"2", "test\nrecent"}, left)
	}, servicetest.Patience, servicetest.Tick)
	assert.EqualValues(t, 3, restarted.stock(t, "MUG").OnHand)
}
