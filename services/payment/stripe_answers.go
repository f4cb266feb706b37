package payment

import (
	"cmp"
	"fmt"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/millrace/millrace/pkg/contract"
)

// intentAnswer puts an intent, as stripe-go returns it, in the words of the rules.
func intentAnswer(intent *stripe.PaymentIntent, err error) (Answer, error) {
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Outcome: Answered, ID: intent.ID}
	switch intent.Status {
	case stripe.PaymentIntentStatusRequiresConfirmation:
		answer.Status = Untouched
	case stripe.PaymentIntentStatusRequiresPaymentMethod:
		answer.Status = Failed
		answer.Refusal = contract.Refusal{Code: "payment_method_missing", Message: "The payment has no usable card."}
		if intent.LastPaymentError != nil {
			answer.Refusal = refusalOf(intent.LastPaymentError)
		}
	case stripe.PaymentIntentStatusRequiresAction:
		answer.Status = Challenged
		if next := intent.NextAction; next != nil && next.RedirectToURL != nil {
			answer.ActionURL = next.RedirectToURL.URL
		}
	case stripe.PaymentIntentStatusProcessing:
		answer.Status = Processing
	case stripe.PaymentIntentStatusRequiresCapture:
		answer.Status, answer.ExpiresAt = Held, captureBefore(intent.LatestCharge)
	case stripe.PaymentIntentStatusSucceeded:
		answer.Status, answer.FullyRefunded = Succeeded, intent.LatestCharge != nil && intent.LatestCharge.Refunded
	case stripe.PaymentIntentStatusCanceled:
		answer.Status = Cancelled
	default:
		return Answer{}, fmt.Errorf("intent %q has the unknown status %q", intent.ID, intent.Status)
	}
	return answer, nil
}

func captureBefore(charge *stripe.Charge) time.Time {
	if charge == nil || charge.PaymentMethodDetails == nil {
		return time.Time{}
	}
	if card := charge.PaymentMethodDetails.Card; card != nil && card.CaptureBefore > 0 {
		return time.Unix(card.CaptureBefore, 0).UTC()
	}
	return time.Time{}
}

// refundAnswer does the same for a refund.
func refundAnswer(refund *stripe.Refund, err error) (Answer, error) {
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Outcome: Answered, ID: refund.ID}
	switch refund.Status {
	case stripe.RefundStatusSucceeded:
		answer.Status = Succeeded
	case stripe.RefundStatusPending, stripe.RefundStatusRequiresAction:
		answer.Status = Processing
	case stripe.RefundStatusFailed, stripe.RefundStatusCanceled:
		answer.Status = Failed
		answer.Refusal = contract.Refusal{
			Code:    cmp.Or(string(refund.FailureReason), string(refund.Status)),
			Message: "The refund did not reach the card.",
		}
	default:
		return Answer{}, fmt.Errorf("refund %q has the unknown status %q", refund.ID, refund.Status)
	}
	return answer, nil
}
