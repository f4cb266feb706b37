package api

import (
	"net/http"

	"github.com/millrace/millrace/pkg/contract"
)

// ConsolePath is where the operator's pages are. They have a sign-in of their
// own, so the gateway forwards it, and everything below it, without a key.
const ConsolePath = "/console"

// GetSummary is what an operator watches.
var GetSummary = endpoint[None, Summary](Route{
	ID: "getSummary", Method: http.MethodGet, Path: "/ops/summary",
	Tag: "Operations", Role: Operator, Service: contract.ConsoleService,
	Summary: "Get the four signals",
	Description: "Orders by state and age, outbox lag, queue depths and dead letters. " +
		"It answers within two seconds whatever is down, and is cheap to poll.",
})

// Summary is how the whole system is doing.
type Summary struct {
	Orders           map[contract.OrderState]StateCount `json:"orders"`
	Stuck            int                                `json:"stuck" doc:"How many orders need an operator."`
	DeadLetters      int                                `json:"dead_letters" doc:"How many there are, over all queues."`
	OutboxLagSeconds float64                            `json:"outbox_lag_seconds" doc:"The worst of outboxes."`
	Outboxes         map[contract.Service]Outbox        `json:"outboxes" doc:"Each service that answered."`
	Queues           map[string]Queue                   `json:"queues" doc:"By name, such as millrace.order."`
	Unreachable      []string                           `json:"unreachable" nullable:"false" doc:"The services that did not answer, and \"broker\" if it did not. Counts of orders and queues are then the last known, if any."`
}

// Queue is a service's queue, with its dead-letter queue.
type Queue struct {
	Messages    int `json:"messages" doc:"Waiting for a consumer. Each is a pack of up to 256 events."`
	Consumers   int `json:"consumers"`
	DeadLetters int `json:"dead_letters"`
}
