package cli

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/codec"
	"github.com/millrace/millrace/pkg/devstack"
)

// remote is the flags of a command that calls the API.
type remote struct {
	url, key string
	json     bool
}

// localAPI is where `millrace dev` listens, unless it is told otherwise.
const localAPI = "http://127.0.0.1:8080"

// addRemote gives cmd and its subcommands --api, --key and --json.
func addRemote(cmd *cobra.Command) *remote {
	r := &remote{}
	flags := cmd.PersistentFlags()
	flags.StringVar(&r.url, "api", "", "the API's `URL` (default $MILLRACE_API, or "+localAPI+")")
	flags.StringVar(&r.key, "key", "", "the API `key` (default $MILLRACE_KEY, or "+devstack.OperatorKey+")")
	flags.BoolVar(&r.json, "json", false, "report as JSON")
	cmd.PersistentPreRunE = func(*cobra.Command, []string) error {
		// These are not the flags' defaults, as --help would then print the key.
		r.url = cmp.Or(r.url, os.Getenv("MILLRACE_API"), localAPI)
		r.key = cmp.Or(r.key, os.Getenv("MILLRACE_KEY"), devstack.OperatorKey)
		if u, err := url.Parse(r.url); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
			return fmt.Errorf("--api or MILLRACE_API: %q is not a URL such as %s", r.url, localAPI)
		}
		return nil
	}
	return r
}

func (r *remote) client() api.Client {
	return api.Client{URL: r.url, Key: r.key, HTTP: hinting{&http.Client{Timeout: 5 * time.Minute}}}
}

// hinting says what to do when nothing answers.
type hinting struct{ *http.Client }

func (h hinting) Do(req *http.Request) (*http.Response, error) {
	resp, err := h.Client.Do(req)
	if err != nil && req.Context().Err() == nil {
		err = fmt.Errorf("%w\nStart the local stack with `millrace dev`, or name another with --api or MILLRACE_API", err)
	}
	return resp, err
}

func printJSON[Report any](out io.Writer, report Report) error {
	text, err := codec.Marshal(report)
	if err != nil {
		return fmt.Errorf("encode the report: %w", err)
	}
	if err := (*jsontext.Value)(&text).Indent(jsontext.WithIndent("  ")); err != nil {
		return fmt.Errorf("indent the report: %w", err)
	}
	_, err = fmt.Fprintf(out, "%s\n", text)
	return err
}
