package tracking

import (
	"cmp"
	"context"
	"net/http"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/codec"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service"
)

// serveTimeline answers with a page of JSON, or with a stream to a caller who
// accepts one. A typed endpoint serves only JSON, so it sits behind a plain handler.
func (t *tracker) serveTimeline(rt *service.Runtime) http.HandlerFunc {
	asJSON := http.NewServeMux()
	api.ListOrderEvents.Serve(api.NewServer(asJSON, rt.Explain), t.listEvents)
	return func(w http.ResponseWriter, r *http.Request) {
		if !wantsStream(r) {
			asJSON.ServeHTTP(w, r)
		} else if err := t.streamEvents(w, r); err != nil {
			rt.Explain(r.Context(), err).ServeHTTP(w, r)
		}
	}
}

func (t *tracker) listEvents(ctx context.Context, req api.ListOrderEventsRequest) (api.EventList, error) {
	place, ok := parseBookmark(req.Cursor)
	if !ok {
		return api.EventList{}, api.BadCursor()
	}
	rows, err := t.timelineOf(ctx, req.OrderID)
	if err != nil {
		return api.EventList{}, err
	}
	page, more := api.Paginate(rows.after(place), req.Limit, func(e markedEvent) string { return e.bookmark.String() })
	list := api.EventList{More: more}
	for _, e := range page {
		list.Events = append(list.Events, e.Envelope)
	}
	return list, nil
}

// streamEvents returns an error only before it has begun to answer.
func (t *tracker) streamEvents(w http.ResponseWriter, r *http.Request) error {
	id := contract.OrderID(r.PathValue("id"))
	place, ok := parseBookmark(cmp.Or(r.Header.Get("Last-Event-ID"), r.URL.Query().Get("cursor")))
	if !ok {
		return api.Invalid("Last-Event-ID", "is not the id of an event in this stream")
	}
	if _, err := t.timelineOf(r.Context(), id); err != nil {
		return err
	}
	changes, stop := t.watchers.timelines.Watch(id)
	defer stop()
	t.stream(w, r, changes, func(out *eventBuffer) (int64, error) {
		rows, err := t.readTimeline(r.Context(), id)
		if err != nil {
			return 0, err
		}
		for _, event := range rows.after(place) {
			data, err := codec.Marshal(&event.Envelope)
			if err != nil {
				return 0, err
			}
			place = event.bookmark
			out.add(place.String(), data)
		}
		return rows.last(), nil
	})
	return nil
}
