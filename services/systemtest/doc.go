// Package systemtest holds the tests that span services. Most drive the real
// binary through its public API, and check the outcome against the stock and
// the card provider's own ledger.
//
// A test takes a shop from stacks_test.go, and works it with what is in the
// files named shop_*: calling the API, placing orders, waiting, and looking
// into the provider and the broker. Start with checkout_test.go.
package systemtest
