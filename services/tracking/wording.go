package tracking

import "github.com/millrace/millrace/pkg/contract"

// status is where an order stands, in words for its customer. What a provider,
// a warehouse or an operator wrote is for the shop, and is never shown.
type status struct {
	Tone             tone
	Headline, Detail string
}

// tone chooses a status's colour and icon.
type tone string

const (
	toneWaiting tone = "waiting"
	toneAction  tone = "action"
	toneGood    tone = "good"
	toneShipped tone = "shipped"
	toneEnded   tone = "ended"
	toneProblem tone = "problem"
)

var (
	noSuchOrder = status{toneProblem, "We can’t find that order",
		"The link may have been cut short. Try opening it again from the shop’s message."}
	unavailable = status{toneWaiting, "We can’t show your order just now",
		"Nothing is lost. Please try again in a moment."}
)

const (
	cancelTooLate    = "Sorry, it was too late to cancel: your order had already shipped. Contact the shop about a return."
	cancelUnanswered = "We couldn’t confirm the cancellation. Please try again in a moment."
)

func statusOf(o contract.Order) status {
	if o.Payment.State == contract.PaymentStateActionRequired {
		return status{toneAction, "Your bank needs a quick check",
			"Confirm that this payment is yours, and we’ll take it from there."}
	}
	switch o.State {
	case contract.StatePending:
		return status{toneWaiting, "We’ve got your order",
			"We’re checking that everything is in stock."}
	case contract.StateStockHeld:
		return status{toneWaiting, "Confirming your payment",
			"Your items are set aside while we hear from your bank."}
	case contract.StateConfirmed:
		return status{toneGood, "Your order is confirmed",
			"We’re getting it ready to ship."}
	case contract.StateCancelling:
		return status{toneWaiting, "Cancelling your order",
			lapseNote(o) + "We’ve asked the warehouse to stop. " +
				"If the parcel has already left, it will still reach you."}
	case contract.StateShipped, contract.StateCompleted:
		return status{toneShipped, "Your order has shipped",
			"It has left our warehouse. Thank you for shopping with us."}
	case contract.StatePaymentFailed:
		return status{toneProblem, "Your payment didn’t go through",
			"Your order has shipped, but your bank refused the charge. Please contact the shop."}
	case contract.StateCancelled:
		return status{toneEnded, "Your order is cancelled",
			lapseNote(o) + "Nothing will be shipped."}
	case contract.StateExpired:
		return status{toneEnded, "Your order has expired",
			"Checkout wasn’t finished in time. You’re welcome to order again."}
	}
	return rejectionOf(o)
}

func lapseNote(o contract.Order) string {
	if o.Reason == contract.ReasonAuthorizationLapsed {
		return "Your bank’s approval ran out before we could ship. "
	}
	return ""
}

func rejectionOf(o contract.Order) status {
	switch o.Reason {
	case contract.ReasonOutOfStock:
		return status{toneProblem, "Sorry, we’ve sold out",
			"We don’t have enough of what is marked below, so your order didn’t go through."}
	case contract.ReasonUnknownSKU:
		return status{toneProblem, "Sorry, an item isn’t available",
			"We can’t supply what is marked below, so your order didn’t go through."}
	case contract.ReasonPaymentDeclined:
		return status{toneProblem, "Your payment was declined",
			"Your order didn’t go through. You can order again with another card."}
	}
	return status{toneProblem, "Sorry, we can’t ship your order",
		"We had to call it off. You’re welcome to order again."}
}

// PaymentNote says what has become of the customer's money, if there is any to speak of.
func (v view) PaymentNote() string {
	o := v.Order
	switch {
	case o.TotalMinor == 0:
		return ""
	case o.Payment.State == contract.PaymentStateVoiding, o.Payment.State == contract.PaymentStateVoided:
		return "You haven’t been charged. A hold on your card can take a few days to disappear."
	case o.State.Abandoned():
		return "You haven’t been charged."
	case o.Payment.State == contract.PaymentStateCaptured:
		return v.Money(o.Payment.CapturedMinor) + " was charged to your card."
	case o.Payment.State == contract.PaymentStateCapturing:
		return "Your card is being charged."
	case len(o.Shipments) == 0:
		return "Your card is charged only when your order ships."
	}
	return ""
}
