package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/millrace/millrace/pkg/devstack"
)

func devStopCommand(dir *string) *cobra.Command {
	return &cobra.Command{
		Use: "stop", Args: cobra.NoArgs,
		Short:   "Stop the stack that runs in a folder, keeping its data",
		Example: "  millrace dev stop\n  millrace dev stop --dir /tmp/second",
		RunE: func(cmd *cobra.Command, _ []string) error {
			stopped, err := devstack.Shutdown(cmd.Context(), *dir)
			switch {
			case err != nil:
				return err
			case stopped:
				fmt.Fprintf(cmd.OutOrStdout(), "Stopped. The data is still in %s.\n", *dir)
			default:
				fmt.Fprintf(cmd.OutOrStdout(), "No stack is running in %s.\n", *dir)
			}
			return nil
		},
	}
}
