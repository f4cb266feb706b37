package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/service"
)

const settingsPreface = `# Settings

<!-- Generated: go run . settings > docs/settings.md -->

Services are configured by environment variables. ` + "`millrace run`" + ` reports every wrong one by name, and
starts nothing; with ` + "`--check`" + ` it only reports. A ` + "`MILLRACE_`" + ` variable that nothing reads gets a warning.

- ` + "`MILLRACE_<SERVICE>_<NAME>` overrides `MILLRACE_<NAME>` for one service: `MILLRACE_ORDER_DATABASE_URL`." + `
- Add ` + "`_FILE` to a name to read the value from a file: `MILLRACE_STRIPE_KEY_FILE=/run/secrets/stripe`." + `
- Durations are written ` + "`500ms`, `30s`, `15m`, `72h`." + `
`

// commandSettings are read by commands, not by services, and have no other spellings.
var commandSettings = []service.Setting{
	{Name: "MILLRACE_API", Default: localAPI, Help: "The gateway that audit, dlq, rebuild and stock call."},
	{Name: "MILLRACE_KEY", Default: devstack.OperatorKey, Help: "The API key that they call it with."},
	{
		Name: "MILLRACE_SERVERS",
		Help: "A prefix, such as /usr, from which dev and the lab take PostgreSQL and RabbitMQ for a new folder.",
	},
}

// unreadVariables finds misspelt settings, which would otherwise leave a default
// in force unnoticed. Services often share an environment, so any one's setting counts as read.
func unreadVariables(services []service.Definition) []string {
	env := service.OSEnvironment()
	for _, s := range commandSettings {
		delete(env, s.Name)
	}
	return env.Unread(services...)
}

func warnOfUnread(out io.Writer, services []service.Definition) {
	for _, name := range unreadVariables(services) {
		fmt.Fprintf(out, "Warning: nothing reads %s. `millrace settings` lists the variables that count.\n", name)
	}
}

func settingsCommand(services []service.Definition) *cobra.Command {
	return &cobra.Command{
		Use: "settings", GroupID: groupRun, Args: cobra.NoArgs,
		Short:   "List every MILLRACE_* setting, as Markdown",
		Example: "  millrace settings | grep STRIPE",
		Run: func(cmd *cobra.Command, _ []string) {
			out := cmd.OutOrStdout()
			fmt.Fprint(out, settingsPreface)
			writeSettings(out, "All services", service.SharedSettings())
			for _, s := range services {
				writeSettings(out, string(s.Name), s.Settings())
			}
			writeSettings(out, "Commands", commandSettings)
		},
	}
}

func writeSettings(out io.Writer, title string, settings []service.Setting) {
	if len(settings) == 0 {
		return
	}
	fmt.Fprintf(out, "\n## %s\n\n| Setting | Default | Meaning |\n|---|---|---|\n", title)
	for _, s := range settings {
		fallback := ""
		if s.Required {
			fallback = "required"
		} else if s.Default != "" {
			fallback = "`" + s.Default + "`"
		}
		fmt.Fprintf(out, "| `%s` | %s | %s |\n", s.Name, fallback, strings.ReplaceAll(s.Help, "|", `\|`))
	}
}
