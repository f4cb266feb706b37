package api

import (
	"net/http"

	"github.com/millrace/millrace/pkg/contract"
)

// The routes of the mail log. Its entries are deliveries, as a webhook's are.
var (
	ListMails = endpoint[ListMailsRequest, WebhookDeliveryList](Route{
		ID: "listMails", Method: http.MethodGet, Path: "/mails",
		Tag: "Webhooks", Role: Operator, Service: contract.NotificationService,
		Summary: "Read the log of mail to customers, newest first",
	})
	ResendMail = endpoint[MailRequest, WebhookDelivery](Route{
		ID: "resendMail", Method: http.MethodPost, Path: "/mails/{id}/resend", Status: http.StatusAccepted,
		Tag: "Webhooks", Role: Operator, Service: contract.NotificationService,
		Errors:      []int{http.StatusNotFound, http.StatusConflict},
		Summary:     "Send a mail again, now",
		Description: "It keeps its Message-ID, and its retries start afresh.",
	})
)

// ListMailsRequest is the request of ListMails.
type ListMailsRequest struct {
	State   DeliveryState    `query:"state" enum:"PENDING,DELIVERED,FAILED"`
	OrderID contract.OrderID `query:"order_id" maxLength:"64"`
	Page
}

// MailRequest names a mail.
type MailRequest struct {
	DeliveryID DeliveryID `path:"id"`
}
