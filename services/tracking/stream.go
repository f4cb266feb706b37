package tracking

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	eventStream = "text/event-stream"
	// keepAliveEvery is well within the idle limits of common proxies.
	keepAliveEvery = 15 * time.Second
	// writePatience lets go of a reader who has stopped reading.
	writePatience = 30 * time.Second
)

func wantsStream(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), eventStream) }

// eventBuffer is server-sent events that are ready to write.
type eventBuffer struct{ bytes.Buffer }

func (f *eventBuffer) add(id string, data []byte) {
	fmt.Fprintf(f, "id: %s\n", id)
	// A reader ends a line at either character.
	for line := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r == '\n' || r == '\r' }) {
		fmt.Fprintf(f, "data: %s\n", line)
	}
	f.WriteByte('\n')
}

// nextEvents adds what a reader has not had. Its mark is the version, or the
// timeline's row, up to which the reader is then informed.
type nextEvents func(*eventBuffer) (mark int64, err error)

// stream sends server-sent events until the reader leaves or the service drains.
// It calls next at once, and whenever changes passes the mark that next last
// returned. An error just ends the stream: the reader reconnects and resumes.
func (t *tracker) stream(w http.ResponseWriter, r *http.Request, changes <-chan int64, next nextEvents) {
	w.Header().Set("Content-Type", eventStream)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	control := http.NewResponseController(w)
	defer control.SetWriteDeadline(time.Time{}) //nolint:errcheck // fails only if the connection has gone
	keepAlive := time.NewTicker(keepAliveEvery)
	defer keepAlive.Stop()

	var out eventBuffer
	out.WriteString("retry: 1000\n\n")
	mark, err := next(&out)
	for err == nil {
		if out.Len() > 0 {
			_ = control.SetWriteDeadline(time.Now().Add(writePatience))
			if _, err := out.WriteTo(w); err != nil || control.Flush() != nil {
				return
			}
		}
		select {
		case latest := <-changes:
			if latest > mark {
				mark, err = next(&out)
			}
		case <-keepAlive.C:
			out.WriteString(": keep-alive\n\n")
		case <-r.Context().Done():
			return
		case <-t.draining:
			return
		}
	}
}
