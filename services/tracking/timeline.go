package tracking

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/millrace/millrace/pkg/contract"
)

// timeline is an order's rows, in the order in which they were committed.
type timeline []timelineRow

type timelineRow struct {
	seq       int64
	envelopes []contract.Envelope
}

// bookmark is a reader's place in a timeline: it has had every row up to done,
// and has taken so many events of the stretch from there up to end.
//
// A time would not do, as an event can arrive after a later one. Rows are only
// ever added at the end, so a stretch sorts the same whenever it is read.
type bookmark struct {
	done, end int64
	taken     int
}

const bookmarkFormat = "%d-%d-%d"

func (b bookmark) String() string { return fmt.Sprintf(bookmarkFormat, b.done, b.end, b.taken) }

// parseBookmark takes the empty string for the beginning.
func parseBookmark(text string) (b bookmark, ok bool) {
	if text == "" {
		return bookmark{}, true
	}
	if _, err := fmt.Sscanf(text, bookmarkFormat, &b.done, &b.end, &b.taken); err != nil || b.String() != text {
		return bookmark{}, false
	}
	return b, b.done >= 0 && b.end >= b.done && b.taken >= 0
}

// markedEvent is an event with the place of a reader who has just had it.
type markedEvent struct {
	contract.Envelope
	bookmark bookmark
}

// last is the seq of the last row.
func (t timeline) last() int64 {
	if len(t) == 0 {
		return 0
	}
	return t[len(t)-1].seq
}

// after lists the events that a reader has not had.
func (t timeline) after(b bookmark) []markedEvent {
	begun := t.stretch(b.done, b.end)
	return append(begun[min(b.taken, len(begun)):], t.stretch(b.end, t.last())...)
}

// stretch sorts the events of the rows after done, up to end.
func (t timeline) stretch(done, end int64) []markedEvent {
	var envelopes []contract.Envelope
	seen := map[[16]byte]bool{} // the inbox forgets sooner than a timeline does
	for _, row := range t {
		for _, e := range row.envelopes {
			if !seen[e.EventID] && row.seq > done && row.seq <= end {
				envelopes = append(envelopes, e)
			}
			seen[e.EventID] = true
		}
	}
	events := make([]markedEvent, len(envelopes))
	for i, e := range causesFirst(envelopes) {
		events[i] = markedEvent{e, bookmark{done: done, end: end, taken: i + 1}}
	}
	return events
}

// causesFirst sorts by time, except that an effect waits for its cause: the
// services' clocks need not agree.
func causesFirst(envelopes []contract.Envelope) []contract.Envelope {
	slices.SortFunc(envelopes, func(a, b contract.Envelope) int {
		return cmp.Or(a.OccurredAt.Compare(b.OccurredAt), bytes.Compare(a.EventID[:], b.EventID[:]))
	})
	toCome := map[string]bool{}
	for _, e := range envelopes {
		toCome[e.EventID.String()] = true
	}

	sorted := make([]contract.Envelope, 0, len(envelopes))
	waiting := map[string][]contract.Envelope{}
	var emit func(contract.Envelope)
	emit = func(e contract.Envelope) {
		if id := e.EventID.String(); toCome[id] {
			delete(toCome, id)
			sorted = append(sorted, e)
			for _, effect := range waiting[id] {
				emit(effect)
			}
		}
	}
	for _, e := range envelopes {
		if toCome[e.CausationID] {
			waiting[e.CausationID] = append(waiting[e.CausationID], e)
		} else {
			emit(e)
		}
	}
	for _, e := range envelopes { // only messages made by hand can cause one another
		emit(e)
	}
	return sorted
}
