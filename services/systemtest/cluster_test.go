//go:build full

package systemtest

import (
	"bufio"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

func TestTwoOfEachServiceOutliveTheQueuesLeaderAndARollingRestart(t *testing.T) {
	replicas := map[string]int{"gateway": 2, "console": 2}
	for _, service := range contract.Consumers() {
		replicas[string(service)] = 2
	}
	// No nudge comes to hide a lost message.
	s := newShop(t, devstack.Options{BrokerCluster: true, Replicas: replicas, ShipAfter: "off", Settings: nudgeAfter("10m")})
	subscriber := s.subscribe(false)

	// This order waits for its customer throughout, while several readers follow it.
	watched := s.awaitChallenge(s.place(basket(sandboxapi.CardChallenged, line(s.stock(1), 1))))
	var followers []func() []contract.Type
	for range 4 {
		followers = append(followers, s.follow(watched.OrderID))
	}
	tr := s.trade()
	tr.goOn()

	leader := s.leaderOf(contract.OrderService.Queue())
	require.NoError(t, s.Crash(leader))
	tr.goOn()
	s.settled(tr.place(basket(sandboxapi.CardVisa, line(s.stock(1), 1))), contract.StateCompleted)
	require.NoError(t, s.Resume(leader))
	require.NoError(t, s.WaitReady(t.Context(), leader))

	for _, child := range s.Children() {
		if !devstack.IsServer(child) && child != "sandbox" {
			require.NoError(t, s.Restart(t.Context(), child))
			tr.goOn()
		}
	}

	s.answerBank(watched, "pass")
	milestones := []contract.Type{"OrderPlaced", "OrderConfirmed", "OrderShipped", "OrderCompleted"}
	for _, heard := range followers {
		until(s, "the stream has shown each step, once", heard, func(all []contract.Type) bool {
			return !slices.ContainsFunc(milestones, func(m contract.Type) bool { return occurrences(all, m) != 1 })
		})
	}

	tr.assertNothingLost()
	for _, id := range tr.ids {
		until(s, "the webhook hears of "+string(id), func() []contract.Type { return subscriber.about(id) },
			func(heard []contract.Type) bool { return slices.Contains(heard, "OrderCompleted") })
	}
	s.assertAuditPasses()
}

func occurrences(all []contract.Type, one contract.Type) int {
	return len(slices.DeleteFunc(slices.Clone(all), func(e contract.Type) bool { return e != one }))
}

// leaderOf names the broker's child that leads a queue, once the queue is on all three.
func (s *shop) leaderOf(queue string) string {
	s.t.Helper()
	type placement struct {
		Leader string
		Online []string
	}
	b := s.broker()
	found := until(s, queue+" is on three nodes", func() (p placement) {
		require.NoError(s.t, json.Unmarshal(b.manage(http.MethodGet, "queues/%2F/"+queue, ""), &p))
		return p
	}, func(p placement) bool { return p.Leader != "" && len(p.Online) == 3 })
	return strings.TrimSuffix(found.Leader, "@localhost")
}

// follow reads an order's live events as a browser does, resuming whenever the
// stream ends. It returns what has been heard so far.
func (s *shop) follow(id contract.OrderID) func() []contract.Type {
	var mu sync.Mutex
	var heard []contract.Type
	var lastID string
	url := s.client.URL + "/orders/" + string(id) + "/events"
	read := func() {
		request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodGet, url, nil)
		request.Header = http.Header{
			"Accept": {"text/event-stream"}, "Authorization": {"Bearer " + s.client.Key}, "Last-Event-Id": {lastID},
		}
		response, err := s.client.HTTP.Do(request)
		if err != nil {
			return
		}
		defer response.Body.Close()
		var nextID string
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
			case "id":
				nextID = value
			case "data":
				if event, _, err := contract.Open([]byte(value)); err == nil { // else the stream was cut in mid-line
					mu.Lock()
					heard, lastID = append(heard, event.EventType), nextID
					mu.Unlock()
				}
			}
		}
	}
	var reader sync.WaitGroup
	reader.Go(func() {
		for ; s.t.Context().Err() == nil; time.Sleep(poll) {
			read()
		}
	})
	s.t.Cleanup(reader.Wait)
	return func() []contract.Type {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(heard)
	}
}
