package pg

import (
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/millrace/millrace/pkg/codec"
)

// Table describes a table of records. Each row has a text key, the whole record
// as JSON in a column named record, and copies of the fields that queries filter
// on. That column is text, which PostgreSQL stores without parsing it.
//
// The record's JSON is a stored format: a field may be added, never renamed.
type Table[K ~string, R any] struct {
	name, lock, read, insert, update string
	columns                          []Column[R]
	lockable                         lockableTable
}

// Column is a field of the record that is also kept in a column of its own.
type Column[R any] struct {
	name, sqlType string
	values        func([]*R) any
}

// Text is a text column. The empty string is stored as NULL, to suit a partial index.
func Text[R any, V ~string](name string, value func(R) V) Column[R] {
	return column(name, "text", func(r R) pgtype.Text {
		v := value(r)
		return pgtype.Text{String: string(v), Valid: v != ""}
	})
}

// Time is a timestamptz column. The zero time is stored as NULL.
func Time[R any](name string, value func(R) time.Time) Column[R] {
	return column(name, "timestamptz", func(r R) pgtype.Timestamptz {
		v := value(r)
		return pgtype.Timestamptz{Time: v, Valid: !v.IsZero()}
	})
}

// Int is an integer column.
func Int[R any, V ~int | ~int64](name string, value func(R) V) Column[R] {
	return column(name, "bigint", func(r R) int64 { return int64(value(r)) })
}

// Bool is a boolean column.
func Bool[R any](name string, value func(R) bool) Column[R] { return column(name, "boolean", value) }

func column[R, V any](name, sqlType string, value func(R) V) Column[R] {
	return Column[R]{name: name, sqlType: sqlType, values: func(records []*R) any {
		values := make([]V, len(records))
		for i, r := range records {
			values[i] = value(*r)
		}
		return values
	}}
}

// NewTable describes the table with the given name and key column.
func NewTable[K ~string, R any](name, key string, columns ...Column[R]) *Table[K, R] {
	names, arrays, sets := key+", record", "$1::text[], $2::text[]", "record = given.record"
	for i, c := range columns {
		names += ", " + c.name
		arrays += fmt.Sprintf(", $%d::%s[]", i+3, c.sqlType)
		sets += fmt.Sprintf(", %[1]s = given.%[1]s", c.name)
	}
	read := fmt.Sprintf("SELECT %[2]s, record FROM %[1]s WHERE %[2]s = ANY($1)", name, key)
	return &Table[K, R]{
		name: name, columns: columns, read: read,
		lock: fmt.Sprintf("SELECT %[2]s, record, ctid FROM %[1]s WHERE %[2]s = ANY($1) ORDER BY %[2]s FOR UPDATE", name, key),
		lockable: lockableTable{name: name, selectLocked: fmt.Sprintf(`
			SELECT %[2]s, xmax::text FROM %[1]s WHERE %[2]s = ANY(ARRAY(
				SELECT unnest($1::text[]) EXCEPT ALL
				SELECT * FROM (SELECT %[2]s FROM %[1]s WHERE %[2]s = ANY($1) FOR UPDATE SKIP LOCKED) AS free))`, name, key)},
		// A first row is a plain INSERT, and its conflict is retried: an upsert
		// could overwrite a tombstone that a replica has just written.
		insert: checkingCount(name, fmt.Sprintf("INSERT INTO %s (%s) SELECT * FROM unnest(%s)", name, names, arrays)),
		// Updating by ctid saves an index lookup. It is safe because a row's ctid cannot change while we hold its lock.
		update: checkingCount(name, fmt.Sprintf("UPDATE %s AS kept SET %s FROM unnest(%s) AS given (%s) WHERE kept.ctid = given.%s",
			name, sets, strings.Replace(arrays, "text[]", "tid[]", 1), names, key)),
	}
}

// checkingCount makes a write fail unless it wrote a row for each record in $2.
// The server has to check, because COMMIT is sent before any result is read.
// Plain SQL cannot raise an error, so it casts the message to an integer.
func checkingCount(table, write string) string {
	return fmt.Sprintf(`
		WITH written AS (%s RETURNING 1)
		SELECT format('wrote %%s of %%s %s rows', count(*), cardinality($2))::int
		FROM written HAVING count(*) <> cardinality($2)`, write, table)
}

// scan reads rows of a key, a record and, if ctids is not nil, a ctid.
func (t *Table[K, R]) scan(rows pgx.Rows, into map[K]*R, ctids map[K]pgtype.TID) error {
	var key string
	var raw pgtype.DriverBytes
	var ctid pgtype.TID
	targets := []any{&key, &raw}
	if ctids != nil {
		targets = append(targets, &ctid)
	}
	_, err := pgx.ForEachRow(rows, targets, func() error {
		var record R
		if err := codec.Unmarshal(raw, &record); err != nil {
			return fmt.Errorf("decode %s row %q: %w", t.name, key, err)
		}
		into[K(key)] = &record
		if ctids != nil {
			ctids[K(key)] = ctid
		}
		return nil
	})
	return err
}
