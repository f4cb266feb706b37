package tracking

import (
	"context"
	"net/http"
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

func notFound(id contract.OrderID) error {
	return api.Refuse(http.StatusNotFound, "there is no order %.80q", id)
}

// fetch asks the order service.
func (t *tracker) fetch(ctx context.Context, id contract.OrderID) (contract.Order, error) {
	return api.GetOrder.Call(ctx, t.orderService, api.GetOrderRequest{OrderID: id})
}

// lookUp turns to the order service for an order that is not here yet, or cannot be read.
func (t *tracker) lookUp(ctx context.Context, id contract.OrderID) (contract.Order, error) {
	if !id.Valid() {
		return contract.Order{}, notFound(id)
	}
	if o, found, _ := t.readOrder(ctx, id); found {
		return o, nil
	}
	return t.fetch(ctx, id)
}

// awaitVersion reports whether the read model reached the version in time.
func (t *tracker) awaitVersion(ctx context.Context, id contract.OrderID, want int) bool {
	versions, stop := t.watchers.versions.Watch(id)
	defer stop()
	timeUp := time.After(api.MinVersionWait)
	for {
		select {
		case version := <-versions:
			if version >= int64(want) {
				return true
			}
		case <-timeUp:
			return false
		case <-ctx.Done():
			return false
		case <-t.draining:
			return false
		}
	}
}

// timelineOf tells an order with no events yet from one that does not exist.
func (t *tracker) timelineOf(ctx context.Context, id contract.OrderID) (timeline, error) {
	if !id.Valid() {
		return nil, notFound(id)
	}
	rows, err := t.readTimeline(ctx, id)
	if err == nil && len(rows) == 0 {
		_, err = t.lookUp(ctx, id)
	}
	return rows, err
}
