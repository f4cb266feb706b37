package bus

import (
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/google/uuid"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/pg"
)

// Delivery is one message as a handler gets it.
type Delivery struct {
	contract.Envelope
	Message contract.Message
	// Raw is the envelope as it arrived.
	Raw []byte
	// Cause is the origin for any message that this one leads to.
	Cause contract.Origin
}

// arrival is a delivery with what the middleware knows of it.
type arrival struct {
	Delivery
	unreadable error
	// replayOf is the dead letter that this message was moved from, if any.
	replayOf uuid.UUID
	result   outcome
}

// parcel is what one of the router's messages stands for: a whole pack or, if
// that has failed, one of its arrivals. Only a single one is retried or poisoned.
type parcel struct {
	arrivals    []*arrival
	redelivered bool
	attempts    int
	// frame is the transaction that dedupe is running the handler in.
	frame pg.Unit
}

type parcelKey struct{}

func parcelOf(msg *message.Message) *parcel {
	p, _ := msg.Context().Value(parcelKey{}).(*parcel)
	return p
}
