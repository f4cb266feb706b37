package sandbox

import (
	"context"
	"time"
)

const timerTick = 250 * time.Millisecond

// due is when the payment next changes with nobody asking, or zero.
func (p payment) due() time.Time {
	if p.Status == processing {
		return p.DecidedAt
	}
	if p.Status == held {
		return p.CaptureBefore
	}
	for _, r := range p.Refunds {
		if !r.DecidedAt.IsZero() {
			return r.DecidedAt
		}
	}
	return time.Time{}
}

// catchUp does whatever has fallen due.
func (c *change) catchUp() {
	past := func(t time.Time) bool { return !t.IsZero() && !t.After(c.now) }
	if c.Status == processing && past(c.DecidedAt) {
		c.approve()
	}
	if c.Status == held && past(c.CaptureBefore) {
		c.lapse()
	}
	for i, r := range c.Refunds {
		if past(r.DecidedAt) {
			c.decideRefund(i)
		}
	}
}

func (p *provider) ringTimers(ctx context.Context) error {
	ids, err := dueIntents(ctx, p.db)
	if err != nil || len(ids) == 0 {
		return err
	}
	return p.group.Do(ctx, func(u *unit) { u.intents.Need(ids...) }, func(u *unit) error {
		for _, id := range ids {
			if c, found := u.open(id); found {
				u.keep(c)
			}
		}
		return nil
	})
}
