//go:build full

package sandbox

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stripe/stripe-go/v85"

	"github.com/millrace/millrace/pkg/sandboxapi"
	"github.com/millrace/millrace/pkg/service"
	"github.com/millrace/millrace/pkg/testbed/browser"
)

func TestACustomerPassesTheChallengeAndIsBackAtTheShop(t *testing.T) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<p id="thanks">Thanks</p>`)
	}))
	t.Cleanup(shop.Close)
	r := start(t, service.Environment{"MILLRACE_PUBLIC_URL": testPublicURL})
	intent, err := r.V1PaymentIntents.Confirm(t.Context(), r.create(sandboxapi.CardChallenged),
		&stripe.PaymentIntentConfirmParams{ReturnURL: &shop.URL})
	require.NoError(t, err)

	ctx := browser.New(t)
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate(r.pageOf(intent))))
	browser.Screenshot(ctx, t, "challenge")
	require.NoError(t, chromedp.Do(ctx,
		chromedp.Click(chromedp.CSS("button[value=pass]")), chromedp.WaitVisible(chromedp.CSS("#thanks"))))
	assert.Equal(t, held, r.read(intent.ID).Status)
}
