package drill

import (
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/internal/lab/naive"
	"github.com/millrace/millrace/pkg/smtpsink"
)

const mailDelay = 30 * time.Second

// slowed is the check for both shops: a checkout that waited for mail cannot be quicker than the mail.
func slowed(checkout time.Duration) bool { return checkout >= mailDelay/2 }

func slowMail(s *scene) {
	s.stock(plenty)
	mail := s.catchMail()
	defer mail.Close()
	shop := s.startNaiveShop(naive.Config{SMTP: mail.Addr()})
	defer shop.Kill()

	var ids orders
	checkouts := func() {
		var times []time.Duration
		for range 5 {
			basket := mail.watch(s.basket(visa))
			times = append(times, timed(func() {
				ids = append(ids, inState(s.follow(s.place(basket), decided), contract.StateConfirmed)...)
			}))
		}
		s.expect(len(ids) == len(mail.customers) && !slowed(slices.Max(times)), "Millrace",
			"5 checkouts, from POST to CONFIRMED: median %s, slowest %s", median(times), slices.Max(times))
	}

	s.say("While the mail server is well, both shops are quick. The naive one sends its mail during checkout.")
	checkouts()
	sold := get(shop.checkout(withEmail(s.basket(visa))))
	s.show("naive", "%s after %s", sold.status, sold.took)
	s.awaitMail(mail, len(ids))

	s.say("Now the mail server takes %s for each mail.", mailDelay)
	mail.Set(smtpsink.Behaviour{Delay: mailDelay})
	var waiting errgroup.Group
	basket := withEmail(s.basket(visa))
	waiting.Go(func() (err error) {
		sold, err = shop.checkout(basket)
		return err
	})
	checkouts()
	must(waiting.Wait())
	s.expectHarm(slowed(sold.took), "naive", "%s after %s", sold.status, sold.took)
	shop.charges() // so that the next call gives only the next sale's

	s.say("Now it is down, and turns every sender away.")
	mail.Set(smtpsink.Behaviour{Down: true})
	checkouts()
	s.await("Millrace has found the mail server down", func() bool {
		return slices.ContainsFunc(s.unsentMail(), func(m api.WebhookDelivery) bool { return len(m.Attempts) > 0 })
	})
	sold = get(shop.checkout(withEmail(s.basket(visa))))
	charges := shop.charges()
	s.expectHarm(charges.Charges > 0 && shop.state(sold) == "", "naive",
		"%s and no order, but the provider has %s", sold.status, charges)
	s.show("mail", "%d of Millrace's mails are waiting to be tried again", len(s.unsentMail()))

	s.say("The mail server comes back, and the warehouse ships.")
	mail.Set(smtpsink.Behaviour{})
	s.complete(ids)
	s.awaitMail(mail, 2*len(ids))
	s.expect(mail.count() == 2*len(ids), "mail", "%d mails, for %d confirmations and %[2]d parcels",
		mail.count(), len(ids))
}
