// Command millrace is every Millrace service, and the tools to run them.
//
// This is the only file that imports every service.
package main

import (
	"os"

	"github.com/millrace/millrace/pkg/cli"
	"github.com/millrace/millrace/services/console"
	"github.com/millrace/millrace/services/fulfilment"
	"github.com/millrace/millrace/services/gateway"
	"github.com/millrace/millrace/services/inventory"
	"github.com/millrace/millrace/services/notification"
	"github.com/millrace/millrace/services/order"
	"github.com/millrace/millrace/services/payment"
	"github.com/millrace/millrace/services/sandbox"
	"github.com/millrace/millrace/services/tracking"
)

func main() {
	os.Exit(cli.Main(
		gateway.Service,
		order.Service,
		inventory.Service,
		console.Service,
		tracking.Service,
		payment.Service,
		fulfilment.Service,
		notification.Service,
		sandbox.Service,
	))
}
