package sandbox

import (
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/millrace/millrace/pkg/sandboxapi"
)

const (
	holdLasts      = 7 * 24 * time.Hour
	shortHoldLasts = 6 * time.Second
	// bankTakes is how long anything stays processing or pending.
	bankTakes = 2 * time.Second
	slowReply = 3 * time.Second
)

// card is how a payment method departs from simply approving.
type card struct {
	decline                            stripe.DeclineCode
	challenged, processing             bool
	slow, errorAfterSuccess            bool
	captureFails                       bool
	refundPending, refundFails         bool
	expires, lapsesSoon, singleUseOnly bool
}

var cards = map[string]card{
	sandboxapi.CardVisa:                {},
	sandboxapi.CardDeclined:            {decline: stripe.DeclineCodeGenericDecline},
	sandboxapi.CardInsufficientFunds:   {decline: stripe.DeclineCodeInsufficientFunds},
	sandboxapi.CardChallenged:          {challenged: true},
	sandboxapi.CardRefundPending:       {refundPending: true},
	sandboxapi.CardRefundFails:         {refundFails: true},
	sandboxapi.CardSlow:                {slow: true},
	sandboxapi.CardErrorAfterSuccess:   {errorAfterSuccess: true},
	sandboxapi.CardCaptureFails:        {captureFails: true},
	sandboxapi.CardProcessing:          {processing: true},
	sandboxapi.CardExpires:             {expires: true},
	sandboxapi.CardLapsesSoon:          {lapsesSoon: true},
	sandboxapi.CardSingleUse:           {singleUseOnly: true},
	sandboxapi.CardSingleUseExpires:    {singleUseOnly: true, expires: true},
	sandboxapi.CardSingleUseLapsesSoon: {singleUseOnly: true, lapsesSoon: true},
}

// remembers reports whether the card's second use differs from its first, so that its use must be stored.
func (c card) remembers() bool { return c.expires || c.lapsesSoon || c.singleUseOnly }

// wallet maps each remembering card that an order has used to the customer that
// it was saved for, or to "" if it was not saved.
type wallet map[string]string

// admits refuses a card that does not exist, or that has had its one use.
func (w wallet) admits(intent stripeIntent) *stripeError {
	c, known := cards[intent.PaymentMethod]
	if !known {
		return noSuch("payment_method", intent.PaymentMethod)
	}
	if owner, used := w[intent.PaymentMethod]; c.singleUseOnly && used && (owner == "" || owner != intent.Customer) {
		return badParam("payment_method", "",
			"This payment method has been used, and was not saved for this customer, so it cannot be used again.")
	}
	return nil
}

// use notes an authorisation, and reports whether it is the card's first.
func (w wallet) use(intent stripeIntent) (first bool) {
	if _, used := w[intent.PaymentMethod]; used || !cards[intent.PaymentMethod].remembers() {
		return false
	}
	w[intent.PaymentMethod] = ""
	if intent.SetupFutureUsage != "" {
		w[intent.PaymentMethod] = intent.Customer
	}
	return true
}
