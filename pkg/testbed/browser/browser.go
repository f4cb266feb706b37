// Package browser gives a test a headless Chromium to drive with chromedp.
//
//	ctx := browser.New(t)
//	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate(url), chromedp.WaitVisible(chromedp.CSS("h1"))))
//	browser.Screenshot(ctx, t, "overview")
//
// MILLRACE_TEST_BROWSER names the executable, if it is not on PATH.
// MILLRACE_TEST_SCREENSHOTS names a folder in which to keep the screenshots.
package browser

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// patience ends a test that waits for something a page will never show.
const patience = 3 * time.Minute

// New starts a browser with an empty profile, and closes it when the test ends.
func New(t testing.TB) context.Context {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(find(t)),
		chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it will not start as root otherwise
	)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	ctx, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	require.NoError(t, chromedp.Do(ctx), "starting the browser")

	ctx, cancel := context.WithTimeout(ctx, patience)
	t.Cleanup(cancel)
	return ctx
}

func find(t testing.TB) string {
	t.Helper()
	if chosen := os.Getenv("MILLRACE_TEST_BROWSER"); chosen != "" {
		return chosen
	}
	const onMacOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", onMacOS} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("no Chromium on PATH: install it (apt-get install chromium), or set MILLRACE_TEST_BROWSER to its path")
	return ""
}

// Screenshot saves the whole page as NAME.png, and returns the file's path.
func Screenshot(ctx context.Context, t testing.TB, name string) string {
	t.Helper()
	const lossless = 100
	picture, err := chromedp.Run(ctx, chromedp.FullScreenshot(lossless))
	require.NoError(t, err, "taking a screenshot")

	dir := cmp.Or(os.Getenv("MILLRACE_TEST_SCREENSHOTS"), t.TempDir())
	require.NoError(t, os.MkdirAll(dir, 0o750))
	path := filepath.Join(dir, name+".png")
	require.NoError(t, os.WriteFile(path, picture, 0o600))
	return path
}
