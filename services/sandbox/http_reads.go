package sandbox

import (
	"context"
	"net/http"
	"slices"
)

func (p *provider) retrieve(ctx context.Context, r request) (reply, error) {
	found, err := intents.Read(ctx, p.db, r.id)
	if intent, ok := found[r.id]; ok {
		return answer(http.StatusOK, intent.show(r.form.expands("latest_charge"))), nil
	}
	return notFound("intent", r.id).reply(), err
}

func (p *provider) retrieveRefund(ctx context.Context, r request) (reply, error) {
	found, err := intents.Read(ctx, p.db, intentOfRefund(r.id))
	for _, note := range found[intentOfRefund(r.id)].Refunds {
		if note.ID == r.id {
			return answer(http.StatusOK, note.stripeRefund), nil
		}
	}
	return notFound("refund", r.id).reply(), err
}

func (p *provider) listIntents(ctx context.Context, r request) (reply, error) {
	withCharge := r.form.expands("data.latest_charge")
	show := func(p payment) shownIntent { return p.show(withCharge) }
	return listPage(ctx, intentListing(p.db), r.form, "/v1/payment_intents", show)
}

func (p *provider) listRefunds(ctx context.Context, r request) (reply, error) {
	if r.id != "" {
		if found, err := intents.Read(ctx, p.db, r.id); len(found) == 0 {
			return noSuch("payment_intent", r.id).reply(), err
		}
	}
	return listPage(ctx, refundListing(p.db, r.id), r.form, "/v1/refunds", func(r stripeRefund) stripeRefund { return r })
}

// listPage answers with the page that the form asks for, newest first.
func listPage[Row, Shown any](
	ctx context.Context, rows listing[Row], f params, url string, show func(Row) Shown,
) (reply, error) {
	limit := int(f.number("limit", 10))
	cursor, backwards := "starting_after", f.Has("ending_before")
	if backwards {
		cursor = "ending_before"
	}
	switch {
	case limit > 100:
		return badParam("limit", "", "limit must be at most 100.").reply(), nil
	case backwards && f.Has("starting_after"):
		return badParam(cursor, "", "Give starting_after or ending_before, not both.").reply(), nil
	case f.Has(cursor):
		if known, err := rows.has(ctx, f.Get(cursor)); !known {
			return noSuch(cursor, f.Get(cursor)).reply(), err
		}
	}

	read := rows.olderThan
	if backwards {
		read = rows.newerThan
	}
	found, err := read(ctx, f.Get(cursor), limit+1)
	out := list[Shown]{Object: "list", URL: url, HasMore: len(found) > limit}
	for _, row := range found[:min(limit, len(found))] {
		out.Data = append(out.Data, show(row))
	}
	if backwards {
		slices.Reverse(out.Data)
	}
	return answer(http.StatusOK, out), err
}
