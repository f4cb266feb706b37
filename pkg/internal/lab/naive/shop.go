// Package naive is checkout as it is often first written, for the drills to run
// beside Millrace. Do not copy it. It works while nothing fails, and makes three
// classic mistakes, each marked below.
package naive

import (
	"context"
	"fmt"
	"net/http"
	"net/smtp"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/rabbitmq/amqp091-go"

	"github.com/millrace/millrace/pkg/sandboxapi"
)

// Queue carries orders from the checkout to the warehouse.
const Queue = "naive.orders"

type shop struct {
	Config
	db *pgxpool.Pool
}

// checkout takes a form with order, amount, card and email.
func (s shop) checkout(w http.ResponseWriter, r *http.Request) {
	ctx, order := r.Context(), r.FormValue("order")
	// Mistake one: calls in a row. The customer waits for each, and any can fail the lot.
	err := s.charge(ctx, r.FormValue("amount"), r.FormValue("card"))
	if to := r.FormValue("email"); err == nil && to != "" {
		mail := []byte("Subject: Your order\r\n\r\nThank you.\r\n")
		err = smtp.SendMail(s.SMTP, nil, "naive@shop.example", []string{to}, mail)
	}
	if err == nil {
		_, err = s.db.Exec(ctx, `INSERT INTO orders VALUES ($1, 'CONFIRMED')`, order)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	// Mistake two: commit, then publish. Until that works, only this process knows that it must.
	go keepTrying(func() error { return s.publish(order) })
	w.WriteHeader(http.StatusAccepted)
}

// charge makes mistake three: it takes a timeout for a failure, and tries again with no idempotency key.
func (s shop) charge(ctx context.Context, amount, card string) (err error) {
	form := url.Values{"amount": {amount}, "currency": {"eur"}, "payment_method": {card}, "confirm": {"true"}}
	for range 3 {
		if err = s.post(ctx, "/v1/payment_intents", form); err == nil {
			break
		}
	}
	return err
}

func (s shop) post(ctx context.Context, path string, form url.Values) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.Provider+path, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+sandboxapi.Key)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := (&http.Client{Timeout: s.ProviderTimeout}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the provider answered %s", response.Status)
	}
	return nil
}

func (s shop) publish(order string) error {
	return s.onQueue(func(channel *amqp091.Channel) error {
		message := amqp091.Publishing{DeliveryMode: amqp091.Persistent, Body: []byte(order)}
		return channel.Publish("", Queue, false, false, message)
	})
}

// ship is the warehouse: it completes each order that it hears of.
func (s shop) ship(ctx context.Context) error {
	return s.onQueue(func(channel *amqp091.Channel) error {
		orders, err := channel.Consume(Queue, "", false, false, false, false, nil)
		if err != nil {
			return err
		}
		for order := range orders {
			_, err := s.db.Exec(ctx, `UPDATE orders SET state = 'COMPLETED' WHERE id = $1`, string(order.Body))
			if err != nil {
				return err
			}
			_ = order.Ack(false) // if this fails, the order comes again
		}
		return amqp091.ErrClosed
	})
}

func (s shop) onQueue(work func(*amqp091.Channel) error) error {
	conn, err := amqp091.Dial(s.Broker)
	if err != nil {
		return err
	}
	defer conn.Close()
	channel, err := conn.Channel()
	if err != nil {
		return err
	}
	if _, err := channel.QueueDeclare(Queue, true, false, false, false, nil); err != nil {
		return err
	}
	return work(channel)
}

func keepTrying(work func() error) {
	for work() != nil {
		time.Sleep(200 * time.Millisecond)
	}
}
