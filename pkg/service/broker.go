package service

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/rabbitmq/amqp091-go"
)

// Broker is the setting of a service that uses RabbitMQ. A service that has no
// queue, but looks at the others', embeds it in its own settings.
type Broker struct {
	BrokerURLs []string `env:"BROKER_URLS,required" help:"The RabbitMQ nodes, as amqp:// or amqps:// URLs separated by commas. An amqps URL takes cacertfile, certfile and keyfile parameters."`
}

// Validate checks each URL without quoting it, since it holds a password.
func (b Broker) Validate() error {
	var faults []error
	for i, raw := range b.BrokerURLs {
		b.BrokerURLs[i] = strings.TrimSpace(raw)
		if err := checkBrokerURL(b.BrokerURLs[i]); err != nil {
			faults = append(faults, fmt.Errorf("%sBROKER_URLS: entry %d %w", prefix, i+1, err))
		}
	}
	return errors.Join(faults...)
}

func checkBrokerURL(raw string) error {
	uri, err := amqp091.ParseURI(raw)
	if err != nil {
		return errors.New("is not an amqp:// or amqps:// URL")
	}
	for _, file := range []string{uri.CACertFile, uri.CertFile, uri.KeyFile} {
		if file == "" {
			continue
		}
		if uri.Scheme != "amqps" { // the library would ignore the file, and connect in the clear
			return errors.New("names a certificate, so it must start with amqps://")
		}
		if _, err := os.Stat(file); err != nil {
			return fmt.Errorf("names a file that is not there: %w", err)
		}
	}
	return nil
}
