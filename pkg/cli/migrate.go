package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/millrace/millrace/pkg/service"
)

func migrateCommand(services []service.Definition) *cobra.Command {
	return &cobra.Command{
		Use: "migrate [SERVICE...]", GroupID: groupRun,
		Short: "Bring the services' databases up to date",
		Long: `Apply the migrations that are missing, by default for every service but the
sandbox. It is safe to run several at once.`,
		Example:   "  MILLRACE_DATABASE_URL='postgres://millrace_{service}@db/millrace_{service}' millrace migrate",
		ValidArgs: serviceNames(services),
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = []string{allServices}
			}
			warnOfUnread(cmd.ErrOrStderr(), services)
			chosen, err := choose(services, names)
			if err != nil {
				return err
			}
			if err := service.Migrate(cmd.Context(), service.OSEnvironment(), chosen...); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "The databases are up to date.")
			return nil
		},
	}
}
