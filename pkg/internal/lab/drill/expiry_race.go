package drill

import (
	"time"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
	"github.com/millrace/millrace/pkg/wait"
)

func expiryRace(s *scene) {
	const hold, buyers = 4 * time.Second, 30
	s.stock(plenty)

	s.say("One customer passes 3-D Secure in good time.")
	early := s.buy(1, sandboxapi.CardChallenged)
	challenged := func(o contract.Order) bool { return o.Payment.ActionURL != "" || decided(o) }
	must(s.AnswerChallenge(s.ctx, s.follow(early, challenged)[0], true))
	s.expectAll(s.follow(early, decided), contract.StateConfirmed)
	s.configure(contract.InventoryService, "MILLRACE_HOLD_TTL="+hold.String())

	s.say("Now stock is held for only %s. %d more pass one after another, around the moment that it runs out.",
		hold, buyers)
	began := time.Now()
	ids := s.buy(buyers, sandboxapi.CardChallenged)
	found := s.follow(ids, challenged)
	together(buyers, func(i int) (err error) {
		if i == buyers-1 { // the last is sure to be too late
			_, err = s.Follow(s.ctx, ids[i], finished)
		} else {
			// The others are spread from a second before the hold ends to a second after.
			due := began.Add(hold - time.Second + time.Duration(i)*2*time.Second/buyers)
			err = wait.For(s.ctx, time.Until(due))
		}
		if err != nil || found[i].Payment.ActionURL == "" {
			return err
		}
		return s.AnswerChallenge(s.ctx, found[i], true)
	})
	s.expectBothWinners(s.ship(append(early, ids...)), contract.StateExpired)

	s.say("Now the narrowest case: the bank approves in time, but its answer comes after the hold has gone.")
	s.setProvider(sandboxapi.Controls{WebhooksOff: true, Faults: []sandboxapi.Fault{{
		Kind: sandboxapi.TimeoutAfter, Operations: []sandboxapi.Operation{sandboxapi.Confirm},
		DelayMS: int((hold + 2*time.Second).Milliseconds()),
	}}})
	ids = s.buy(3, visa)
	s.await("the bank has approved", func() bool {
		return s.account(ids).Authorizations == len(ids) || s.stored(ids, contract.StateExpired) > 0
	})
	s.show("provider", "%s", s.account(ids))
	found = s.ship(ids)
	s.Settle(s.ctx)
	expired := inState(found, contract.StateExpired)
	account := s.account(expired)
	s.expect(account.Charges == 0, "provider", "then for the %d that EXPIRED: %s", len(expired), account)
	s.setProvider(sandboxapi.Controls{})
}
