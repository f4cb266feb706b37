package sandbox

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/oklog/ulid/v2"
	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/webhook"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/codec"
	"github.com/millrace/millrace/pkg/downstream"
	"github.com/millrace/millrace/pkg/service"
)

const (
	couriers = 4
	// maxTries is spread over two minutes, where Stripe tries for three days.
	maxTries = 8
	// echoesPerSecond is all that a live account's 100 requests a second could
	// cause. The sandbox has no such limit, so it drops the echoes past it.
	echoesPerSecond = 50
)

// event tells of a change to an intent or to a refund.
type event struct {
	kind   stripe.EventType
	intent *shownIntent
	refund *stripeRefund
	// echo marks a change that a request made, and so was told of in its answer.
	echo bool
}

type eventBody[Object any] struct {
	ID         string           `json:"id"`
	Object     string           `json:"object"`
	APIVersion string           `json:"api_version"`
	Created    int64            `json:"created"`
	Type       stripe.EventType `json:"type"`
	Data       struct {
		Object Object `json:"object"`
	} `json:"data"`
}

func encodeEvent[Object any](kind stripe.EventType, object Object) []byte {
	body := eventBody[Object]{
		ID: "evt_" + ulid.Make().String(), Object: "event", APIVersion: stripe.APIVersion,
		Created: time.Now().Unix(), Type: kind,
	}
	body.Data.Object = object
	encoded, _ := codec.Marshal(&body) // text and numbers always encode
	return encoded
}

type delivery struct {
	body  []byte
	tries int
}

// courier posts events to the gateway, in no particular order. It keeps them in
// memory: a restart or a full queue loses some, which a shop must survive anyway.
type courier struct {
	client  *downstream.Client
	gateway api.Client
	secret  string
	faults  *faultPicker
	echoes  allowance
	queue   chan delivery
}

func newCourier(rt *service.Runtime, secrets []string, faults *faultPicker) *courier {
	client := downstream.New(downstream.Config{
		Name: "webhooks", Concurrency: couriers, MaxOpenFor: 2 * time.Second,
	}, rt.Metrics)
	return &courier{
		client: client, gateway: api.Client{URL: string(rt.Shared.GatewayURL), HTTP: client},
		secret: strings.TrimSpace(cmp.Or(secrets...)), faults: faults, queue: make(chan delivery, 10_000),
	}
}

// accept is called after each commit, never twice at once.
func (c *courier) accept(events []event) {
	controls := c.faults.current()
	if c.secret == "" || controls.WebhooksOff {
		return
	}
	for _, e := range events {
		var d delivery
		switch {
		case e.echo && !c.echoes.take(echoesPerSecond):
			continue
		case e.refund != nil:
			d.body = encodeEvent(e.kind, e.refund)
		default:
			d.body = encodeEvent(e.kind, e.intent)
		}
		for range 1 + controls.WebhookRepeats {
			c.enqueue(d)
		}
	}
}

func (c *courier) enqueue(d delivery) {
	select {
	case c.queue <- d:
	default:
	}
}

func (c *courier) run(ctx context.Context) error {
	defer c.client.Close()
	var all sync.WaitGroup
	for range couriers {
		all.Go(func() {
			for {
				select {
				case d := <-c.queue:
					c.deliver(ctx, d)
				case <-ctx.Done():
					return
				}
			}
		})
	}
	all.Wait()
	return nil
}

func (c *courier) deliver(ctx context.Context, d delivery) {
	signed := webhook.GenerateTestSignedPayload(&webhook.UnsignedPayload{Payload: d.body, Secret: c.secret})
	_, err := api.ReceiveStripeEvent.Call(ctx, c.gateway, api.StripeEventRequest{Signature: signed.Header, RawBody: d.body})
	if d.tries++; err == nil {
		c.faults.countWebhook()
	} else if d.tries < maxTries {
		time.AfterFunc(time.Second<<(d.tries-1), func() { c.enqueue(d) })
	}
}
