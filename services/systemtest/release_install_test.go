//go:build full

package systemtest

import (
	"context"
	"encoding/json"
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/devstack"
)

var archive = flag.String("archive", "",
	"try the binary in this archive, and not that of `go install`: see `task test:release`")

const checkoutRoot = "../.."

// terminal is a shell in a folder, with some variables set.
type terminal struct {
	t   *testing.T
	dir string
	env []string
}

func (term terminal) run(script string) string {
	term.t.Helper()
	// The script may have to build. It runs in clean-ups too, when the test's context has ended.
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "sh", "-ec", script)
	var complaints strings.Builder
	shell.Dir, shell.Env, shell.Stderr = term.dir, append(os.Environ(), term.env...), &complaints
	output, err := shell.Output()
	require.NoError(term.t, err, "%s\n%s%s", script, output, &complaints)
	return string(output)
}

// order runs a curl that places one, and checks that it is confirmed.
func (term terminal) order(curl string) contract.Order {
	term.t.Helper()
	answer := term.run(curl)
	var order contract.Order
	require.NoError(term.t, json.Unmarshal([]byte(answer), &order), answer)
	require.Equal(term.t, contract.StateConfirmed, order.State, answer)
	return order
}

func (term terminal) await(script, part string) {
	term.t.Helper()
	until(&shop{t: term.t}, "it shows "+part, func() string { return term.run(script + "\nsleep 0.2") },
		func(output string) bool { return strings.Contains(output, part) })
}

func TestTheReadmesQuickStartWorks(t *testing.T) {
	readme, err := os.ReadFile(filepath.Join(checkoutRoot, "README.md"))
	require.NoError(t, err)
	// A port and a folder of its own keep it clear of a stack that is up already.
	address, claim, err := devstack.ClaimAddress()
	require.NoError(t, err)
	require.NoError(t, claim.Close())
	_, port, _ := net.SplitHostPort(address)
	dir := t.TempDir()
	term := terminal{t, checkoutRoot, []string{"PORT=" + port, "DIR=" + dir, "MILLRACE_SHIP_AFTER=5s"}}

	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(readme), 4) {
		blocks = append(blocks, strings.ReplaceAll(match[1], "127.0.0.1:8080", address))
	}
	require.Len(t, blocks, 4)
	up, place, list, down := blocks[0], blocks[1], blocks[2], blocks[3]

	t.Cleanup(func() { _, _ = devstack.Shutdown(context.Background(), dir) })
	assert.Contains(t, term.run(up), "Millrace is ready")
	term.await(list, string(term.order(place).OrderID))
	assert.Contains(t, term.run(down), "Stopped")
}

func TestAnInstalledBinaryRunsACheckoutFromAnyFolder(t *testing.T) {
	bin := t.TempDir()
	install := `GOBIN="$BIN" go install .`
	if *archive != "" {
		install = `cd "$(dirname "$ARCHIVE")"
			shasum -a 256 -c "$ARCHIVE.sha256"
			tar -xzf "$ARCHIVE" --strip-components 1 -C "$BIN"`
	}
	terminal{t, checkoutRoot, []string{"BIN=" + bin, "ARCHIVE=" + *archive}}.run(install)

	term := terminal{t, t.TempDir(), []string{"PATH=" + bin + string(filepath.ListSeparator) + os.Getenv("PATH")}}
	version := term.run("millrace --version")
	require.Regexp(t, `^millrace version \d+\.\d+\.\d+\n$`, version)
	assert.DirExists(t, filepath.Join("testdata", strings.Fields(version)[2]), "run `task release:fixtures`")
	for _, shell := range []string{"bash", "zsh", "fish"} {
		assert.Contains(t, term.run("millrace completion "+shell), "__complete")
	}
	assert.Contains(t, term.run("millrace __complete run inv"), "inventory\n")

	t.Cleanup(func() { term.run("millrace dev stop") })
	welcome := term.run("millrace dev --detach --port 0 --ship-after 5s")
	_, curl, found := strings.Cut(welcome, "Place an order:")
	require.True(t, found, welcome)
	order := term.order(curl)
	api := regexp.MustCompile(`http://\S+`).FindString(welcome)
	term.await("curl -H 'Authorization: Bearer dev' "+api+"/orders/"+string(order.OrderID), `"COMPLETED"`)
	assert.Contains(t, term.run("millrace audit --api "+api), "No breach")
}
