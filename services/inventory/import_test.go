package inventory_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

func (s shop) imports(t *testing.T) {
	s.run(t, "a dry run changes nothing, and reports what the import then does", func(t *testing.T) {
		same, lower := s.stocked(t, 4), s.stocked(t, 9)
		fresh := same + "-NEW"
		s.held(t, item(lower, 5))
		file := fmt.Appendf(nil, "sku,on_hand\n%s,4\n%s,2\n,8\n%s,7\n", same, lower, fresh)
		want := api.StockImport{
			DryRun: true, SKUColumn: "sku", CountColumn: "on_hand", Imported: 3, Created: 1, Updated: 1, Unchanged: 1,
			Changes:    []api.StockChange{{SKU: lower, Before: new(int64(9)), OnHand: 2}, {SKU: fresh, OnHand: 7}},
			Skipped:    []api.SkippedRow{{Line: 4, Reason: "no SKU"}},
			Shortfalls: []api.Stock{{SKU: lower, OnHand: 2, Reserved: 5, Shortfall: 3}},
		}
		assert.Equal(t, want, s.load(t, api.ImportStockRequest{RawBody: file, DryRun: true}))
		assert.EqualValues(t, 9, s.stock(t, lower).OnHand)

		want.DryRun = false
		assert.Equal(t, want, s.load(t, api.ImportStockRequest{RawBody: file}))
		assert.Equal(t, want.Shortfalls[0], s.stock(t, lower))
		assert.Equal(t, []api.StockMovement{{Kind: api.MovementImport, Delta: 7, OnHand: 7, By: "test"}},
			s.history(t, fresh))
		assert.Len(t, s.history(t, same), 1)
	})

	s.run(t, "one bad count refuses the whole file", func(t *testing.T) {
		sku := s.stocked(t, 4)
		_, err := api.ImportStock.Call(t.Context(), s.Client, api.ImportStockRequest{
			RawBody: fmt.Appendf(nil, "sku,on_hand\n%s,1\nB,many\n", sku),
		})
		assert.Equal(t, http.StatusUnprocessableEntity, api.StatusOf(err))
		require.ErrorContains(t, err, "line 3")
		assert.EqualValues(t, 4, s.stock(t, sku).OnHand)
	})

	s.run(t, "a file from earlier allows for what has shipped since", func(t *testing.T) {
		sku, counted := s.stocked(t, 10), time.Now()
		s.ship(t, s.sold(t, item(sku, 2)), time.Now())
		for _, dryRun := range []bool{true, false} {
			report := s.load(t, api.ImportStockRequest{
				RawBody: fmt.Appendf(nil, "sku,on_hand\n%s,20\n", sku), CountedAt: counted, DryRun: dryRun,
			})
			assert.Equal(t, []api.StockChange{{SKU: sku, Before: new(int64(8)), OnHand: 18}}, report.Changes)
		}
	})

	s.run(t, "imports on two replicas beside a rush lose no hold", func(t *testing.T) {
		a, b := s.stocked(t, 50), s.stocked(t, 50)
		file := fmt.Appendf(nil, "sku,on_hand\n%s,60\n%s,60\n%[1]s-NEW,1\n", b, a)
		var imports sync.WaitGroup
		for _, client := range []api.Client{s.Client, s.replica.Client, s.Client, s.replica.Client} {
			imports.Go(func() {
				_, err := api.ImportStock.Call(t.Context(), client, api.ImportStockRequest{RawBody: file})
				assert.NoError(t, err)
			})
		}
		assert.Equal(t, 40, s.rush(t, 40, func(int) []contract.Item { return []contract.Item{item(a, 1), item(b, 1)} }))
		imports.Wait()
		assert.Equal(t, api.Stock{SKU: a, OnHand: 60, Reserved: 40, Available: 20}, s.stock(t, a))
		assert.Len(t, s.history(t, b+"-NEW"), 1)
	})
}
