package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"path/filepath"

	"github.com/millrace/millrace/pkg/devstack"
)

const welcome = `Millrace is ready.

  API       %[1]s  (key: %[2]s)
  Console   %[1]s/console
  API docs  %[1]s/docs
  Mail      %[3]s
  RabbitMQ  %[4]s
  Logs      %[5]s

Place an order:

  curl %[1]s/orders -H 'Authorization: Bearer %[2]s' \
    -H 'Idempotency-Key: %[6]s' -H 'Prefer: wait=10' -H 'Content-Type: application/json' \
    -d '{"currency": "EUR", "payment_method": "pm_card_visa", "email": "buyer@example.com",
         "lines": [{"sku": "KEYBOARD", "qty": 1, "unit_price_minor": 1999}]}'
`

func printWelcome(out io.Writer, info devstack.Info, dir string) {
	mail := cmp.Or(info.Mail, "off, as Mailpit is not installed")
	logs, idempotencyKey := filepath.Join(dir, "logs"), rand.Text()[:8]
	fmt.Fprintf(out, welcome, info.API, devstack.OperatorKey, mail, info.RabbitMQUI, logs, idempotencyKey)
}
