// Package service gives every service what they all need: settings, a checked
// database, the bus, an HTTP server with health and metrics, background jobs,
// and a shutdown that drains.
//
// A service is a settings struct and a function that wires it up:
//
//	var Service = service.Define(contract.InventoryService, wire)
//
//	func wire(rt *service.Runtime, cfg Config) error {
//		inv := &inventory{group: bus.NewGroup(rt.Bus, newUnit)}
//		inv.group.Consume(need, inv.handle)
//		inv.routes(rt.API)
//		rt.Every("sweep", time.Second, inv.sweep)
//		return nil
//	}
package service
