package catchup

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

const (
	// BatchSize is how many orders to mend in one transaction, which bounds its locks.
	BatchSize = 200
	// fetchers is how many requests to the order service run at once.
	fetchers = 4
)

// Fetch returns those of the orders that the order service has.
func (f *Follower) Fetch(ctx context.Context, ids []contract.OrderID) ([]contract.Order, error) {
	orders := make([]contract.Order, len(ids))
	all, ctx := errgroup.WithContext(ctx)
	all.SetLimit(fetchers)
	for i, id := range ids {
		all.Go(func() (err error) {
			orders[i], err = api.GetOrder.Call(ctx, f.source, api.GetOrderRequest{OrderID: id})
			if err != nil && api.StatusOf(err) != http.StatusNotFound {
				return fmt.Errorf("fetch %s: %w", id, err)
			}
			return nil
		})
	}
	err := all.Wait()
	return slices.DeleteFunc(orders, func(o contract.Order) bool { return o.OrderID == "" }), err
}
