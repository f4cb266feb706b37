package bench

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/codec"
	"github.com/millrace/millrace/pkg/contract"
)

// patience is a request's Prefer header.
type patience string

const (
	atOnce       patience = ""
	untilDecided patience = "wait=60"
)

// The answers that are not an order's state.
const (
	accepted = "202"
	shed     = "503 with Retry-After"
)

// post places an order, and says what the answer was. Any but a 202 or a proper
// refusal is an error. It sends ready-made bytes, not api.PlaceOrder.Call, because
// the load shares its cores with what it measures.
func (r *run) post(ctx context.Context, prefer patience, order []byte) (string, error) {
	url := r.client.URL + api.PlaceOrder.Path
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(order))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{
		"Authorization":   {"Bearer " + r.client.Key},
		"Content-Type":    {"application/json"},
		"Idempotency-Key": {rand.Text()},
	}
	if prefer != atOnce {
		request.Header.Set("Prefer", string(prefer))
	}
	response, err := r.client.HTTP.Do(request)
	if err != nil {
		return "", fmt.Errorf("place an order: %w", err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return "", fmt.Errorf("read the answer to an order: %w", err)
	case response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") != "":
		return shed, nil
	case response.StatusCode != http.StatusAccepted:
		return "", fmt.Errorf("an order was answered %s: %s", response.Status, strings.TrimSpace(string(body)))
	case prefer == atOnce:
		return accepted, nil
	}
	var answer struct {
		State contract.OrderState `json:"state"`
	}
	if err := codec.Unmarshal(body, &answer); err != nil {
		return "", fmt.Errorf("read the answer to an order: %w", err)
	}
	return string(answer.State), nil
}
