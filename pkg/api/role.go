package api

// Role is what a key may do, or what a route asks of a key.
type Role string

// A key has one of the first three roles. The rest describe routes only.
const (
	Storefront Role = "storefront"
	Warehouse  Role = "warehouse"
	// Operator may call every route that the gateway offers.
	Operator Role = "operator"
	// AnyKey routes take a key of any role.
	AnyKey Role = "any"
	// Public routes need no key.
	Public Role = "none"
	// Internal routes are for other services; the gateway does not offer them.
	Internal Role = "internal"
)

// Admits reports whether a key of the given role may call a route of this role.
func (r Role) Admits(key Role) bool {
	return r != Internal && (r == Public || r == AnyKey || r == key || key == Operator)
}
