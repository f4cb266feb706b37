package payment

import (
	"time"

	"github.com/millrace/millrace/pkg/contract"
)

const (
	// usualHoldLife is assumed when the provider does not say when a hold lapses.
	usualHoldLife = 7 * 24 * time.Hour
	// firstPoll is how soon the provider is asked about something that it is working on.
	firstPoll = 2 * time.Second
	// remindEvery paces news that the order is not asking for, in case it was lost.
	remindEvery = time.Minute
)

// renewalTime is a day before the hold lapses, or three quarters through a short one.
func renewalTime(now, expiresAt time.Time) time.Time {
	life := usualHoldLife
	if !expiresAt.IsZero() {
		life = expiresAt.Sub(now)
	}
	return now.Add(max(life-min(life/4, 24*time.Hour), time.Second))
}

// watched calls visit for everything that is waiting on the provider, with the
// longest that it may go without a look.
func (d *decision) watched(visit func(id string, progress *Progress, longest time.Duration)) {
	ifWaiting := func(id string, progress *Progress, longest time.Duration) {
		if progress.waiting() {
			visit(id, progress, longest)
		}
	}
	ifWaiting(d.Opening.ID, &d.Opening.Progress, time.Minute)
	ifWaiting(d.Hold.ID, &d.Hold.Progress, time.Minute)
	for i := range d.Closing {
		ifWaiting(d.Closing[i].ID, &d.Closing[i].Progress, 10*time.Minute)
	}
	for i := range d.Refunds {
		ifWaiting(d.Refunds[i].ID, &d.Refunds[i].Progress, 24*time.Hour)
	}
}

// renewable reports whether the payment is resting on a hold that will lapse.
func (d *decision) renewable() bool {
	return d.State == authorized && d.Hold.exists() && !d.Opening.exists() && !d.Taken
}

// schedule sets WakeAt. It only ever moves earlier, so that a stream of
// repeated commands cannot put off a poll for ever.
func (d *decision) schedule() {
	var next time.Time
	wakeBy := func(at time.Time) {
		if next.IsZero() || at.Before(next) {
			next = at
		}
	}
	// Polls stand in for a webhook that never comes, and thin out as the wait grows.
	d.watched(func(_ string, progress *Progress, longest time.Duration) {
		if !progress.Doubt {
			waited := d.now.Sub(progress.WaitingSince)
			wakeBy(d.now.Add(min(max(waited/2, firstPoll), longest)))
		}
	})
	switch {
	case d.renewable() && d.Lapsing:
		// Often at first, when there is still a shipment to stop; in the end hourly.
		wakeBy(d.now.Add(min(max(d.now.Sub(d.RenewAt), remindEvery), time.Hour)))
	case d.renewable():
		wakeBy(d.RenewAt)
	}
	for _, refund := range d.Refunds {
		if refund.Unheard {
			wakeBy(d.now.Add(remindEvery))
		}
		if !refund.ResendAt.IsZero() {
			wakeBy(refund.ResendAt)
		}
	}
	if !next.IsZero() && !d.WakeAt.IsZero() {
		wakeBy(d.WakeAt)
	}
	d.WakeAt = next
}

func (d *decision) woken() bool {
	if d.WakeAt.IsZero() {
		return false
	}
	d.WakeAt = time.Time{}
	d.watched(func(_ string, progress *Progress, _ time.Duration) { progress.Doubt = true })
	if d.renewable() && (d.Lapsing || !d.now.Before(d.RenewAt)) {
		d.renew()
	}
	for i := range d.Refunds {
		refund := &d.Refunds[i]
		d.resendIfDue(refund)
		if refund.Unheard {
			d.tellOfRefund(refund)
		}
	}
	return true
}

// renew opens a fresh hold. Only a card saved to a customer can be used twice.
func (d *decision) renew() {
	if d.Lapsing || d.Card.Customer == "" {
		d.lapse()
		return
	}
	d.open()
}

func (d *decision) lapse() {
	d.Lapsing = true
	d.reply(contract.AuthorizationLapsing{Attempt: d.Attempt})
}

func (d *decision) noticed(notice Notice) bool {
	if d.renewable() && notice.ID == d.Hold.ID && !d.Lapsing && (notice.Lapsed || notice.Withdrawn) {
		// A hold that somebody cancelled, perhaps as fraud, is not for us to take again.
		d.Lapsing = notice.Withdrawn
		d.renew()
		return true
	}
	found := false
	d.watched(func(id string, progress *Progress, _ time.Duration) {
		if id == notice.ID {
			progress.Doubt, found = true, true
		}
	})
	return found
}
