package web

import (
	"time"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// SampleEvery is the chart's finest step.
const SampleEvery = 10 * time.Second

// Sample is the signals at one time.
type Sample struct {
	At time.Time
	// These three only ever grow.
	Placed, Completed, Abandoned int

	Stuck, DeadLetters, Queued int
	OutboxLag                  float64
}

// SampleOf takes from a summary the figures that the overview draws.
func SampleOf(summary api.Summary, at time.Time) Sample {
	s := Sample{
		At: at, Completed: summary.Orders[contract.StateCompleted].Count,
		Stuck: summary.Stuck, DeadLetters: summary.DeadLetters, OutboxLag: summary.OutboxLagSeconds,
	}
	for state, orders := range summary.Orders {
		s.Placed += orders.Count
		if state.Abandoned() {
			s.Abandoned += orders.Count
		}
	}
	for _, queue := range summary.Queues {
		s.Queued += queue.Messages
	}
	return s
}

// steps is how many bars a chart has.
const steps = 60

// window is how far back a chart looks.
type window struct {
	Name string
	Step time.Duration
	// Per is Step in words.
	Per string
}

var windows = []window{
	{"10m", SampleEvery, "10 seconds"},
	{"1h", time.Minute, "minute"},
	{"24h", 24 * time.Minute, "24 minutes"},
}

func windowNamed(name string) window {
	for _, w := range windows {
		if w.Name == name {
			return w
		}
	}
	return windows[0]
}

// series has a sample for each step. Its first three figures are what happened within the step.
type series struct {
	start   time.Time
	step    time.Duration
	samples [steps]Sample
}

func newSeries(w window, now time.Time) series {
	return series{start: now.Truncate(w.Step).Add(-(steps - 1) * w.Step), step: w.Step}
}

// add takes samples, oldest first. The first is only the base for the second, and
// what happened while sampling was down shows in the step where it resumed.
func (s *series) add(samples []Sample) {
	for i, now := range samples {
		if !now.At.After(s.start) {
			continue
		}
		before := samples[max(i-1, 0)]
		in := &s.samples[min(int((now.At.Sub(s.start)-1)/s.step), steps-1)]
		// A restore from a backup can lower a total.
		in.Placed += max(now.Placed-before.Placed, 0)
		in.Completed += max(now.Completed-before.Completed, 0)
		in.Abandoned += max(now.Abandoned-before.Abandoned, 0)
		in.Stuck, in.DeadLetters, in.Queued, in.OutboxLag = now.Stuck, now.DeadLetters, now.Queued, now.OutboxLag
	}
}

func (s *series) timeOf(step int) time.Time { return s.start.Add(time.Duration(step) * s.step) }
