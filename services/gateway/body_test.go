package gateway_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service"
)

func TestABodyPastTheLimitIsNeverForwarded(t *testing.T) {
	t.Parallel()
	f := start(t, service.Environment{"MILLRACE_BODY_TIMEOUT": "3s"})
	full := strings.Repeat("x", api.DefaultMaxBody)
	// raw sends all that it has before it reads, as simple clients do.
	raw := func(length int, body string) int {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(f.Client.URL, "http://"))
		require.NoError(t, err)
		defer conn.Close()
		const request = "POST /orders HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
		_, err = fmt.Fprintf(conn, request, shopKey, length, body)
		require.NoError(t, err)
		resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(t, err)
		return resp.StatusCode
	}

	assert.Equal(t, http.StatusRequestEntityTooLarge, raw(1<<40, ""), "from the stated length alone")
	assert.Equal(t, http.StatusRequestEntityTooLarge, raw(8*len(full), strings.Repeat(full, 8)))
	assert.Equal(t, http.StatusRequestTimeout, raw(100, "{"))
	unstatedLength := io.MultiReader(strings.NewReader(full + "x"))
	assertProblem(t, http.StatusRequestEntityTooLarge, send(f.request(shopKey, "POST /orders", unstatedLength)))
	assert.Zero(t, f.behind[contract.OrderService].calls.Load())

	assert.Len(t, send(f.request(shopKey, "POST /orders", strings.NewReader(full))).body, len(full))
}

func TestTheLargestStockFileGetsThrough(t *testing.T) {
	t.Parallel()
	f := start(t, nil)
	f.behind[contract.InventoryService].answer(func(w http.ResponseWriter, r *http.Request) {
		n, _ := io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, n)
	})
	file := strings.NewReader(strings.Repeat("x", api.MaxStockFileBytes))
	got := send(f.request(warehouseKey, "POST /stock/import", file))
	assert.Equal(t, fmt.Sprint(api.MaxStockFileBytes), got.body)
}
