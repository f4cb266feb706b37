package contract

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryServiceWithAQueueIsSentSomething(t *testing.T) {
	t.Parallel()
	for _, service := range Consumers() {
		gets := func(kind Type) bool { return slices.Contains(kind.Consumers(), service) }
		assert.True(t, slices.ContainsFunc(Types(), gets), "catalogue.go lists %s for no message", service)
	}
}

func TestASecondListingCannotTakeAMessageFromItsServices(t *testing.T) {
	t.Parallel()
	c := map[Type]entry{}
	list(c, 1, Shipped{}, OrderService)
	assert.Panics(t, func() { list(c, 1, Shipped{}, NotificationService) })
}
