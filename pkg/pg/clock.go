package pg

import "time"

// Now is the time as finely as PostgreSQL keeps it, so that a record's field, its
// copy in a column, and a cursor made from either are all equal.
func Now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
