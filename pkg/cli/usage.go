package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// explainMisuse makes a wrong flag or argument, anywhere under cmd, say how the
// command is used. Cobra's own way would print the whole help after any error at all.
func explainMisuse(cmd *cobra.Command) {
	cmd.SetFlagErrorFunc(withUsage)
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error { return withUsage(cmd, check(cmd, args)) }
	}
	for _, sub := range cmd.Commands() {
		explainMisuse(sub)
	}
}

func withUsage(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\nUsage: %s\nSee `%s --help`", err, cmd.UseLine(), cmd.CommandPath())
}

// showHelp is the RunE of a command that only has subcommands. Without one, cobra
// answers a misspelt subcommand with the help and exit status 0.
func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }
