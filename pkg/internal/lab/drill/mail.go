package drill

import (
	"slices"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/internal/lab"
	"github.com/millrace/millrace/pkg/smtpsink"
)

// mailServer is a real SMTP server, with the customers whose mail a drill is waiting for.
type mailServer struct {
	*smtpsink.Sink
	customers []string
}

// catchMail has the notification service send to a new mail server. The caller must Close it.
func (s *scene) catchMail() *mailServer {
	sink := get(smtpsink.Start(smtpsink.Options{}))
	s.configure(contract.NotificationService, "MILLRACE_SMTP_URL="+sink.URL())
	return &mailServer{Sink: sink}
}

// withEmail gives a basket an address of its own.
func withEmail(basket api.NewOrder) api.NewOrder {
	basket.Email = basket.Reference + "@example.com"
	return basket
}

// watch is withEmail for a customer whose mail is to be counted.
func (m *mailServer) watch(basket api.NewOrder) api.NewOrder {
	basket = withEmail(basket)
	m.customers = append(m.customers, basket.Email)
	return basket
}

// count is how many mails those customers have had.
func (m *mailServer) count() (n int) {
	for _, mail := range m.Mails() {
		if slices.Contains(m.customers, mail.To[0]) {
			n++
		}
	}
	return n
}

// awaitMail waits for so many mails, and until the service has none left to send.
func (s *scene) awaitMail(mail *mailServer, due int) {
	s.await("the mail has arrived", func() bool { return mail.count() >= due && len(s.unsentMail()) == 0 })
}

func (s *scene) unsentMail() []api.WebhookDelivery {
	return get(lab.Ask(s.ctx, s.Rig, api.ListMails, api.ListMailsRequest{State: api.DeliveryPending})).Deliveries
}
