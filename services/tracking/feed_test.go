package tracking_test

import (
	"bufio"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
)

// feed reads server-sent events.
type feed struct{ *bufio.Scanner }

func (r rig) follow(t *testing.T, path, lastEventID string) feed {
	t.Helper()
	resp := r.request(t, http.MethodGet, path, "", "Accept", "text/event-stream", "Last-Event-ID", lastEventID)
	require.Equal(t, "text/event-stream", resp.Header.Get("Content-Type"))
	return feed{bufio.NewScanner(resp.Body)}
}

func (f feed) next(t *testing.T) (id, data string) {
	t.Helper()
	for f.Scan() {
		switch field, value, _ := strings.Cut(f.Text(), ": "); {
		case field == "id":
			id = value
		case field == "data":
			data += value + "\n"
		case f.Text() == "" && data != "":
			return id, data
		}
	}
	require.Fail(t, "the stream ended", "%v", f.Err())
	return "", ""
}

func (f feed) envelope(t *testing.T) (id string, e contract.Envelope) {
	t.Helper()
	id, data := f.next(t)
	e, _, err := contract.Open([]byte(data))
	require.NoError(t, err)
	return id, e
}
