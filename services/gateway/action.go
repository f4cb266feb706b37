package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// worthRecording leaves out the requests that change nothing, and those that are recorded anyway.
func worthRecording(route api.Route, query url.Values) bool {
	switch {
	case route.Service == contract.ConsoleService: // it records its own
		return false
	case route.ID == api.ImportStock.ID:
		return !api.IsDryRun(query)
	case route.ID == api.RebuildReadModel.ID: // the first page stands for the rest
		return query.Get("cursor") == ""
	}
	return true
}

// actionOf is an operator's request, as the record of actions keeps it.
func actionOf(route api.Route, r *http.Request, status int) api.OperatorAction {
	subject, detail := describe(r)
	return api.OperatorAction{
		ActionID: contract.NewID[string](api.OperatorActionPrefix),
		At:       time.Now(),
		Operator: identityOf(r.Context()).Name,
		Action:   route.ID,
		Subject:  subject,
		Detail:   detail,
		Outcome:  api.OutcomeOf(status),
	}
}

// describe takes figures from the body, and never free text, which could name a customer.
func describe(r *http.Request) (subject, detail string) {
	var body struct {
		SKU         string `json:"sku"`
		AmountMinor int64  `json:"amount_minor"`
		Delta       int64  `json:"delta"`
		OnHand      *int64 `json:"on_hand"`
		WriteOff    bool   `json:"write_off"`
		Dismiss     bool   `json:"dismiss"`
	}
	if r.GetBody != nil {
		content, _ := r.GetBody()
		_ = json.NewDecoder(content).Decode(&body) // any other body has nothing to add
	}
	switch {
	case body.AmountMinor != 0:
		detail = fmt.Sprint("amount_minor ", body.AmountMinor)
	case body.Delta != 0:
		detail = fmt.Sprint("delta ", body.Delta)
	case body.OnHand != nil:
		detail = fmt.Sprint("on_hand ", *body.OnHand)
	case body.WriteOff:
		detail = "write_off"
	case body.Dismiss:
		detail = "dismiss"
	}
	subject = cmp.Or(r.PathValue("delivery_id"), r.PathValue("id"), r.PathValue("sku"), body.SKU)
	// The console would refuse the whole report for one NUL.
	return fmt.Sprintf("%.255s", strings.ReplaceAll(subject, "\x00", "")), detail
}
