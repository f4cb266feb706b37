package web

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/codec"
	"github.com/millrace/millrace/pkg/contract"
)

// A row's height and a lane's width in the units of the SVG, which is stretched over the rows.
const (
	rowHeight = 34
	laneWidth = 100
)

// outside is the lane of what no message caused: requests and timers.
const outside contract.Service = "trigger"

// timeline is an order's messages, each in its producer's lane, with a line from its cause.
type timeline struct {
	Lanes []contract.Service
	Steps []step
	// Links are SVG paths.
	Links []string
	api.More
}

type step struct {
	Lane  contract.Service
	Label string
	Tone  string
	At    time.Time
	// Offset is the time since the first step.
	Offset string
	// The rest is for a message.
	JSON, Cause string
	// Note is what the person behind a request wrote.
	Note string
}

func (t timeline) Width() int  { return len(t.Lanes) * laneWidth }
func (t timeline) Height() int { return len(t.Steps) * rowHeight }

// drawTimeline takes messages with each cause before its effects, as the API lists them.
func drawTimeline(list api.EventList) timeline {
	t := timeline{More: list.More, Lanes: []contract.Service{
		outside, contract.OrderService, contract.InventoryService, contract.PaymentService, contract.FulfilmentService,
	}}
	rows := map[string]int{}
	for _, e := range list.Events {
		if _, drawn := rows[causeOf(e)]; !drawn {
			if trigger, ok := triggerOf(e, list.Events); ok {
				rows[causeOf(e)], t.Steps = len(t.Steps), append(t.Steps, trigger)
			}
		}
		if !slices.Contains(t.Lanes, e.Producer) {
			t.Lanes = append(t.Lanes, e.Producer)
		}
		s := stepOf(e)
		if row, drawn := rows[causeOf(e)]; drawn {
			s.Cause = t.Steps[row].Label
			t.Links = append(t.Links, t.link(row, s.Lane))
		}
		rows[e.EventID.String()], t.Steps = len(t.Steps), append(t.Steps, s)
	}
	for i := range t.Steps {
		t.Steps[i].Offset = "+" + span(t.Steps[i].At.Sub(t.Steps[0].At).Seconds())
	}
	return t
}

// link goes along the cause's own row to the lane, and down that to the next row to be added.
func (t timeline) link(row int, lane contract.Service) string {
	x := func(lane contract.Service) int { return slices.Index(t.Lanes, lane)*laneWidth + laneWidth/2 }
	y := func(row int) int { return row*rowHeight + rowHeight/2 }
	from, to := x(t.Steps[row].Lane), x(lane)
	corner := min(max(from-to, -5), 5)
	top, bottom := y(row), y(len(t.Steps))
	return fmt.Sprintf("M%d %d H%d Q%d %d %d %d V%d", from, top, to+corner, to, top, to, top+10, bottom)
}

// causeOf tells one run of the reconciler from the next, as they all have one name.
func causeOf(e contract.Envelope) string {
	if e.CausationID == "reconciler" {
		return fmt.Sprint(e.CausationID, e.OccurredAt.Unix())
	}
	return e.CausationID
}

// triggerOf makes a step for a cause that is not a message.
func triggerOf(e contract.Envelope, all []contract.Envelope) (step, bool) {
	s := step{Lane: outside, Tone: "trigger", At: e.OccurredAt, Label: words(e.CausationID)}
	if uuid.Validate(e.CausationID) == nil || e.CausationID == "" {
		return s, false // a message that was lost, pruned or is on another page
	}
	if !strings.HasPrefix(e.CausationID, api.RequestIDPrefix+"_") {
		return s, true
	}
	s.Label = "Request"
	if e.Producer == contract.FulfilmentService {
		s.Label = "Warehouse"
	}
	for _, effect := range all {
		if effect.CausationID != e.CausationID {
			continue
		}
		message, _ := effect.Message() // one that cannot be read names nobody
		if event, ok := message.(contract.OrderEvent); ok && event.Kind == contract.OrderPlaced {
			s.Label = "Checkout"
		} else if ok && event.Action != nil {
			s.Label, s.Note = words(event.Action.Name)+" by "+event.Action.By, event.Action.Note
		}
	}
	return s, true
}

var setbacks = []string{"Rejected", "Declined", "Failed", "DeadLettered", "Lapsing", "Expired"}

func stepOf(e contract.Envelope) step {
	raw, _ := codec.Marshal(e) // it was decoded from JSON
	s := step{Lane: e.Producer, Label: string(e.EventType), At: e.OccurredAt, JSON: string(raw), Tone: "message"}
	switch {
	case slices.ContainsFunc(setbacks, func(end string) bool { return strings.HasSuffix(s.Label, end) }):
		s.Tone = "setback"
	case e.EventType == contract.OrderUpdated:
		s.Tone = "minor"
	case slices.Contains(contract.OrderEventTypes(), e.EventType):
		s.Tone = "milestone"
	}
	return s
}
