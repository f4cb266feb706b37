package cli

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/millrace/millrace/pkg/contract"
	"github.com/millrace/millrace/pkg/service"
)

const allServices = "all"

func runCommand(services []service.Definition) *cobra.Command {
	cmd := &cobra.Command{
		Use: "run SERVICE...|all", GroupID: groupRun,
		Short: "Run services, configured by MILLRACE_* variables",
		Long: `Run services until Ctrl-C or SIGTERM, and then let them finish the work in hand.
They need a PostgreSQL and a RabbitMQ of yours: "millrace settings" lists the
variables. To try Millrace with servers of its own, use "millrace dev".

"all" is every service but the sandbox. The choices are:
  ` + strings.Join(serviceNames(services), ", "),
		Example:   "  millrace run order\n  millrace run all\n  millrace run all --check",
		ValidArgs: serviceNames(services),
	}
	check := cmd.Flags().Bool("check", false, "only check the settings, connecting to nothing")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		chosen, err := choose(services, names)
		if err != nil {
			return err
		}
		if *check {
			warnOfUnread(cmd.ErrOrStderr(), services)
			if err = service.Check(service.OSEnvironment(), chosen...); err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), "The settings are valid.")
			}
			return err
		}
		log := slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil)) // as the services log
		for _, name := range unreadVariables(services) {
			log.Warn("nothing reads this variable; `millrace settings` lists those that count", "variable", name)
		}
		return service.Run(cmd.Context(), service.OSEnvironment(), chosen...)
	}
	return cmd
}

func serviceNames(services []service.Definition) []string {
	names := []string{allServices}
	for _, s := range services {
		names = append(names, string(s.Name))
	}
	return names
}

func choose(services []service.Definition, names []string) ([]service.Definition, error) {
	known := serviceNames(services)
	if len(names) == 0 {
		return nil, fmt.Errorf("name a service: %s", strings.Join(known, ", "))
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no service %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(services), func(s service.Definition) bool {
		inAll := slices.Contains(names, allServices) && s.Name != contract.SandboxService
		return !inAll && !slices.Contains(names, string(s.Name))
	}), nil
}
