// Package idempotency makes a request safe to repeat, by its Idempotency-Key.
//
// The key's row is written in the transaction of the request's effect, so there
// is no moment at which one exists without the other. A service that uses it
// has an idempotency_keys table, and prunes it by created_at.
package idempotency

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/codec"
	"github.com/millrace/millrace/pkg/pg"
)

const (
	// TableName is the table to prune.
	TableName = "idempotency_keys"
	// Retention is how long a key is kept: a day over the week that the API promises.
	Retention    = 8 * 24 * time.Hour
	maxKeyLength = 255
)

// Key is an Idempotency-Key within its caller's scope.
type Key string

// Record is what is remembered of a request.
type Record struct {
	Fingerprint []byte `json:"fingerprint"`
	// Answer is whatever the service needs to answer again. It holds no personal data.
	Answer    json.RawMessage `json:"answer"`
	CreatedAt time.Time       `json:"created_at"`
}

// Keys is the keys of one transaction. Load it before any other rows.
type Keys = pg.Rows[Key, Record]

var table = pg.NewTable[Key](TableName, "key", pg.Time("created_at", func(r Record) time.Time { return r.CreatedAt }))

// NewKeys starts an empty set.
func NewKeys() *Keys { return table.Rows() }

// Request is a request whose answers are of type Answer.
type Request[Answer any] struct {
	Key         Key
	fingerprint [sha256.Size]byte
}

// Identify checks the header. Target and body are the request's content: however
// its JSON was spaced or ordered, the same content has the same fingerprint.
func Identify[Answer, Body any](ctx context.Context, header api.Idempotent, target string, body Body) (Request[Answer], error) {
	key := header.IdempotencyKey
	if len(key) >= 2 && key[0] == '"' && key[len(key)-1] == '"' {
		key = key[1 : len(key)-1]
	}
	switch {
	case strings.TrimSpace(key) == "":
		return Request[Answer]{}, api.Refuse(http.StatusBadRequest, "the Idempotency-Key header is required")
	case !utf8.ValidString(key) || utf8.RuneCountInString(key) > maxKeyLength:
		return Request[Answer]{}, api.Refuse(http.StatusBadRequest,
			"Idempotency-Key must be text of at most %d characters", maxKeyLength)
	}

	content, err := codec.Marshal(body)
	if err == nil {
		err = (*jsontext.Value)(&content).Canonicalize(jsontext.CanonicalizeRawInts(false))
	}
	if err != nil {
		return Request[Answer]{}, fmt.Errorf("fingerprint the request: %w", err)
	}
	return Request[Answer]{
		Key:         Key(api.CallerOf(ctx).Name + "\n" + key), // a header cannot hold a newline
		fingerprint: sha256.Sum256(append(content, target...)),
	}, nil
}

// Recall returns the answer if the key has been used. If that was for other
// content, the error is a refusal for a step to return.
func (r Request[Answer]) Recall(keys *Keys) (answer Answer, used bool, err error) {
	record, used := keys.Get(r.Key)
	switch {
	case !used:
		return answer, false, nil
	case string(record.Fingerprint) != string(r.fingerprint[:]):
		return answer, true, pg.Refuse(api.Invalid("Idempotency-Key", "this key was already used for a different request"))
	}
	err = codec.Unmarshal(record.Answer, &answer)
	return answer, true, err
}

// Remember stores the answer under the key.
func (r Request[Answer]) Remember(keys *Keys, answer Answer) error {
	encoded, err := codec.Marshal(answer)
	if err != nil {
		return fmt.Errorf("encode the answer: %w", err)
	}
	keys.Put(r.Key, Record{Fingerprint: r.fingerprint[:], Answer: encoded, CreatedAt: time.Now().UTC()})
	return nil
}
