package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/millrace/millrace/pkg/devstack"
)

func devServersCommand() *cobra.Command {
	return &cobra.Command{
		Use: "servers", Args: cobra.NoArgs,
		Short:   "Show the servers that a new stack would run, fetching them if need be",
		Example: "  millrace dev servers\n  MILLRACE_SERVERS=/usr millrace dev servers",
		RunE: func(cmd *cobra.Command, _ []string) error {
			postgres, rabbitMQ, err := devstack.FindServers(cmd.Context(), cmd.ErrOrStderr())
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "PostgreSQL  %s\nRabbitMQ    %s\n", postgres, rabbitMQ)
			}
			return err
		},
	}
}
