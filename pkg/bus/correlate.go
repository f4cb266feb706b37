package bus

import (
	"cmp"
	"context"

	"github.com/ThreeDotsLabs/watermill/message"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/millrace/millrace/pkg/telemetry"
)

// correlate works out the origin of whatever a message causes, and continues its
// trace. Watermill's CorrelationID stamps only the messages that a handler
// returns, and ours go through the outbox instead.
func (b *Bus) correlate(next message.HandlerFunc) message.HandlerFunc {
	return func(msg *message.Message) ([]*message.Message, error) {
		for _, a := range parcelOf(msg).arrivals {
			a.Cause = a.Origin
			a.Cause.CausationID = a.EventID.String()
			a.Cause.CorrelationID = cmp.Or(a.CorrelationID, a.Cause.CausationID)
			if a.TraceParent != "" && a.unreadable == nil {
				defer b.resumeTrace(msg.Context(), a).End() // each lasts until the whole parcel is handled
			}
		}
		return next(msg)
	}
}

func (b *Bus) resumeTrace(ctx context.Context, a *arrival) trace.Span {
	ctx, transit := b.cfg.Tracer.Start(telemetry.Resume(ctx, a.TraceParent),
		"outbox and broker", trace.WithTimestamp(a.OccurredAt), trace.WithSpanKind(trace.SpanKindProducer))
	transit.End()
	ctx, span := b.cfg.Tracer.Start(ctx, "handle "+string(a.EventType), trace.WithSpanKind(trace.SpanKindConsumer),
		trace.WithAttributes(attribute.String("order_id", string(a.OrderID))),
		trace.WithAttributes(attribute.String("correlation_id", a.CorrelationID)))
	a.Cause.TraceParent = telemetry.TraceParent(ctx)
	return span
}
