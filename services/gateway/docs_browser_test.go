//go:build full

package gateway_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/testbed/browser"
)

func TestAnOrderCanBeSentFromTheDocsPage(t *testing.T) {
	f := start(t, nil)
	sent := make(chan string, 1)
	f.behind[contract.OrderService].answer(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- r.Header.Get("Idempotency-Key") + " " + string(body)
		w.WriteHeader(http.StatusAccepted)
	})
	click := func(selector string) chromedp.Action[chromedp.Void] { return chromedp.Click(chromedp.CSS(selector)) }
	await := func(selector string) chromedp.Action[chromedp.Void] {
		return chromedp.WaitVisible(chromedp.CSS(selector))
	}

	ctx := browser.New(t)
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate(f.Client.URL+"/docs"), await(".opblock")))
	browser.Screenshot(ctx, t, "docs")
	require.NoError(t, chromedp.Do(ctx,
		click(".auth-wrapper .authorize"), chromedp.SendKeys(chromedp.CSS(".modal-ux input"), shopKey),
		click(".modal-ux .authorize"), click(".modal-ux .btn-done"),
		click("#operations-Orders-placeOrder .opblock-summary-control"), await(".body-param__text"),
		click(".execute"), await(".live-responses-table"),
	))
	browser.Screenshot(ctx, t, "docs-order")

	require.Len(t, sent, 1)
	assert.Regexp(t, `(?s)^web-10482 \{.*"KEYBOARD"`, <-sent)
}
