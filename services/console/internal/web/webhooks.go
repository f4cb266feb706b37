package web

import (
	"slices"
	"strings"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

func listWebhooks(v *visit) (view, error) {
	list, err := api.ListWebhooks.Call(v.Context(), v.api, api.ListWebhooksRequest{Page: v.page()})
	return view{template: "webhooks", Title: "Webhooks", Section: "webhooks", Data: list}, err
}

type deliveries struct {
	Webhook api.Webhook
	api.WebhookDeliveryList
	States []string
}

func (v *visit) webhookID() api.WebhookID { return api.WebhookID(v.PathValue("id")) }

func listDeliveries(v *visit) (view, error) {
	d := deliveries{States: []string{string(api.DeliveryPending), string(api.DeliveryFailed), string(api.DeliveryDelivered)}}
	all, err := api.ListWebhooks.Call(v.Context(), v.api, api.ListWebhooksRequest{Page: api.Page{Limit: 1000}})
	if i := slices.IndexFunc(all.Webhooks, func(w api.Webhook) bool { return w.WebhookID == v.webhookID() }); i >= 0 {
		d.Webhook = all.Webhooks[i]
	}
	if err == nil {
		d.WebhookDeliveryList, err = api.ListWebhookDeliveries.Call(v.Context(), v.api, api.ListWebhookDeliveriesRequest{
			WebhookID: v.webhookID(), State: api.DeliveryState(v.field("state")), OrderID: contract.OrderID(v.field("order")), Page: v.page(),
		})
	}
	return view{template: "deliveries", Title: "Deliveries", Section: "webhooks", Data: d}, err
}

var webhookForms = forms{
	"add": func(v *visit) (result, error) {
		hook := api.NewWebhook{URL: v.field("url")}
		for name := range strings.FieldsSeq(strings.ReplaceAll(v.field("events"), ",", " ")) {
			hook.Events = append(hook.Events, contract.Type(name))
		}
		created, err := api.CreateWebhook.Call(v.Context(), v.api, api.CreateWebhookRequest{Body: hook})
		return result{notice: notice{Text: "Endpoint added. Copy its signing secret now, as it is shown only once:", Secret: created.Secret}}, err
	},
	"remove": func(v *visit) (result, error) {
		_, err := api.DeleteWebhook.Call(v.Context(), v.api, api.WebhookRequest{WebhookID: v.webhookID()})
		return result{notice: notice{Text: "Endpoint removed."}, next: root + "/webhooks"}, err
	},
	"resend": func(v *visit) (result, error) {
		_, err := api.ResendWebhookDelivery.Call(v.Context(), v.api, api.WebhookDeliveryRequest{
			WebhookID: v.webhookID(), DeliveryID: api.DeliveryID(v.field("delivery")),
		})
		return done("Sending it again."), err
	},
}
