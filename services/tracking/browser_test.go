//go:build full

package tracking_test

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service/servicetest"
	"github.com/millrace/millrace/pkg/testbed/browser"
)

func TestThePageFitsAPhone(t *testing.T) {
	r := start(t, nil)
	target, err := url.Parse(r.Client.URL)
	require.NoError(t, err)
	gateway := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) {
		p.SetURL(target)
		p.Out.Header.Set("Authorization", "Bearer "+servicetest.Token)
	}})
	t.Cleanup(gateway.Close)
	ctx := browser.New(t)
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(360, 740, chromedp.EmulateScale(2))))

	extreme := newOrder()
	extreme.Reference, extreme.TotalMinor = "", contract.MaxAmount
	extreme.Lines[0] = contract.Line{
		Item: contract.Item{Qty: 1_000_000}, UnitPriceMinor: 999_999_999, Name: markup + strings.Repeat("W", 60),
	}
	for _, s := range append(scenes(), scene{name: "extreme", order: extreme}) {
		// The light comes on only if the policy lets the script run and connect.
		require.NoError(t, chromedp.Do(ctx, chromedp.Navigate(gateway.URL+pathOf(r.source.put(s.order))),
			chromedp.WaitVisible(chromedp.CSS("#live.on"))))
		if s.name == "confirmed" {
			require.NoError(t, chromedp.Do(ctx, chromedp.Click(chromedp.CSS("summary"))))
			r.project(t, next(s.order, s.order.State))
			require.NoError(t, chromedp.Do(ctx, chromedp.WaitVisible(chromedp.CSS(`[data-version="3"] details[open]`))),
				"an update keeps the question open")
		}
		browser.Screenshot(ctx, t, "track-"+s.name)
		fits, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.styleSheets.length === 1 &&
			document.documentElement.scrollWidth <= innerWidth && document.querySelector(".lines div").clientWidth > 100`))
		require.NoError(t, err)
		assert.True(t, fits, s.name)
	}
}
