package payment

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/millrace/millrace/pkg/contract"
)

const goodKey = "sk_test_good"

// fakeStripe is just enough of Stripe for a test to hold up or fail chosen
// requests. An order's intent is pi_<order id>.
type fakeStripe struct {
	URL string

	mu      sync.Mutex
	status  map[contract.OrderID]string
	seen    []seenRequest
	gates   map[seenRequest]chan struct{}
	methods map[contract.OrderID]string
}

type seenRequest struct {
	order  contract.OrderID
	action string // create, confirm, capture, cancel or read
}

func newFakeStripe(t *testing.T) *fakeStripe {
	f := &fakeStripe{
		status: map[contract.OrderID]string{}, gates: map[seenRequest]chan struct{}{},
		methods: map[contract.OrderID]string{},
	}
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	f.URL = server.URL
	return f
}

func (f *fakeStripe) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+goodKey {
		refuse(http.StatusUnauthorized, "invalid_request_error", "")(w, r)
		return
	}
	request := seenRequest{contract.OrderID(r.FormValue("metadata[order_id]")), "create"}
	if rest, ok := strings.CutPrefix(r.URL.Path, "/v1/payment_intents/pi_"); ok {
		order, action, write := strings.Cut(rest, "/")
		if request = (seenRequest{contract.OrderID(order), action}); !write {
			request.action = "read"
		}
	}
	f.mu.Lock()
	f.seen = append(f.seen, request)
	gate := f.gates[request]
	f.mu.Unlock()
	if gate != nil {
		<-gate
	}
	_, _ = fmt.Fprintf(w, `{"id": "pi_%s", "status": %q, "next_action": {"redirect_to_url": {"url": "https://bank.example"}}}`,
		request.order, f.apply(request, r.FormValue("payment_method")))
}

func (f *fakeStripe) apply(request seenRequest, method string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if request.action == "create" {
		f.methods[request.order] = method
	}
	next, changes := map[string]string{
		"create": "requires_confirmation", "confirm": "requires_capture", "capture": "succeeded", "cancel": "canceled",
	}[request.action]
	if request.action == "confirm" && f.methods[request.order] == "pm_challenged" {
		next = "requires_action"
	}
	if changes {
		f.status[request.order] = next
	}
	return f.status[request.order]
}

// holdUp makes a request hang until the function returned is called.
func (f *fakeStripe) holdUp(t *testing.T, order contract.OrderID, action string) func() {
	f.mu.Lock()
	defer f.mu.Unlock()
	gate := make(chan struct{})
	f.gates[seenRequest{order, action}] = gate
	release := sync.OnceFunc(func() { close(gate) })
	t.Cleanup(release)
	return release
}

func (f *fakeStripe) set(order contract.OrderID, status string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.status[order] = status
}

func (f *fakeStripe) requests() []seenRequest {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.seen)
}

func (f *fakeStripe) actions(order contract.OrderID) (actions []string) {
	for _, request := range f.requests() {
		if request.order == order {
			actions = append(actions, request.action)
		}
	}
	return actions
}
