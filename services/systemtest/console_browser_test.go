//go:build full

package systemtest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/sandboxapi"
)

func TestDeadLettersStockAndWebhooksAreHandledInTheConsole(t *testing.T) {
	c := signInToConsole(roughShop(t))
	c.step("a dead letter is replayed, then discarded", consoleTab.replayAndDiscard)
	c.step("stock is imported, adjusted and counted", consoleTab.changeStock)
	c.step("a webhook is added, resent to and removed", consoleTab.manageWebhook)
	c.click("[value=sign-out]")
	c.sees("h1", "Sign in")
}

func (c consoleTab) replayAndDiscard() {
	c.visit("")
	c.sees("a.signal[href$=dead-letters] strong", "0")
	c.broker().publish(contract.PaymentService, []byte("<h1>garbage</h1>"))
	c.sees("a.signal.alarm[href$=dead-letters] strong", "1")
	c.screenshot("overview")
	first := c.deadLetters()[0].LetterID
	c.visit("/dead-letters")
	c.click("[value=replay]")
	c.sees("#notice", "Replayed")
	again := until(c.shop, "it fails again", c.deadLetters,
		func(l []api.DeadLetter) bool { return len(l) == 1 && l[0].LetterID != first })
	c.visit("/dead-letters/" + again[0].LetterID)
	c.sees("pre", "<h1>garbage</h1>")
	c.confirm("discard")
	c.sees("main", "No dead letters")
}

func (c consoleTab) changeStock() {
	counted, file := c.stock(3), filepath.Join(c.t.TempDir(), "counts.csv")
	require.NoError(c.t, os.WriteFile(file, []byte("\ufeffSKU;Stock\r\n"+counted+";42\r\n"), 0o600))
	c.visit("/stock/import")
	c.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{file}))
	c.click("[value=preview]")
	c.sees("#report", "nothing has changed yet")
	c.assertFree(counted, 3)
	c.click("[value=import]")
	c.sees("#report", "Imported.")
	c.screenshot("import")
	c.visit("/stock?q=" + string(counted))
	c.click("td a")
	c.confirm("adjust", "delta", "-2")
	c.sees("#available", "40")
	c.confirm("count", "on_hand", "7")
	c.sees("#notice", "Count saved")
	c.sees("#available", "7")
	c.assertFree(counted, 7)
	c.screenshot("item")
}

func (c consoleTab) manageWebhook() {
	var received atomic.Int64
	endpoint := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { received.Add(1) }))
	defer endpoint.Close()
	c.visit("/webhooks")
	c.confirm("add", "url", endpoint.URL, "events", "OrderConfirmed")
	c.sees(".secret", "whsec_")
	c.confirmed(basket(sandboxapi.CardVisa, line(c.stock(1), 1)))
	c.click("tr:last-child a.button")
	c.sees("#deliveries", "Delivered")
	c.screenshot("deliveries")
	before := received.Load()
	c.click("[value=resend]")
	c.sees("#deliveries", "2 attempts")
	assert.Greater(c.t, received.Load(), before)
	c.visit(strings.TrimPrefix(c.eval(`location.pathname`), api.ConsolePath) + "?state=FAILED")
	c.sees("[name=state] :checked", "Failed")
	c.sees("#deliveries", "No deliveries")
	c.confirm("remove")
	c.sees("#notice", "Endpoint removed")
}
