package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/millrace/millrace/pkg/devstack"
	"github.com/millrace/millrace/pkg/service"
)

const usualPort = 8080

func devCommand(services []service.Definition) *cobra.Command {
	options := devstack.Options{
		DemoStock: true,
		Check:     func(settings map[string]string) error { return service.Check(settings, services...) },
	}
	for _, s := range services {
		options.Services = append(options.Services, string(s.Name))
	}
	var detach bool
	cmd := &cobra.Command{
		Use: "dev", GroupID: groupRun, Args: cobra.NoArgs,
		Short: "Run the whole stack on this machine",
		Long: `Run PostgreSQL, RabbitMQ, Mailpit and every service on loopback, until Ctrl-C or
SIGTERM. Cards go to a sandbox, and a robot plays the warehouse. A process that
dies is started again.

The folder named by --dir holds the data, a log for each process, and stack.json
with every address and process ID.

MILLRACE_* settings are passed on, except those that tie the services to this
stack's servers and to each other. MILLRACE_SERVERS names a prefix, such as /usr,
to take PostgreSQL and RabbitMQ from.`,
		Example: `  millrace dev
  millrace dev --ship-after off                 play the warehouse yourself
  millrace dev --dir /tmp/second --port 9090    a second stack beside the first
  MILLRACE_HOLD_TTL=30s millrace dev --detach`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkDevFlags(options); err != nil {
				return err
			}
			warnOfUnread(cmd.ErrOrStderr(), services)
			options.UsualPorts = !cmd.Flags().Changed("port")
			options.Progress = cmd.ErrOrStderr()
			if detach {
				return detachStack(cmd.Context(), cmd.OutOrStdout(), options.Dir)
			}
			return runStack(cmd.Context(), cmd.OutOrStdout(), options)
		},
	}
	cmd.PersistentFlags().StringVar(&options.Dir, "dir", ".millrace", "the `folder` for the stack's data and logs")
	flags := cmd.Flags()
	flags.IntVar(&options.Port, "port", usualPort,
		"the API's port, or 0 for any; if given, Mailpit and the RabbitMQ UI take free ports")
	flags.StringVar(&options.ShipAfter, "ship-after", "",
		"how long the robot takes to ship an order: a `duration`, or off (default 30s)")
	flags.BoolVar(&options.SingleProcess, "single-process", false, "run all the services in one process")
	flags.BoolVar(&detach, "detach", false, "return once the stack is ready, and leave it running")
	cmd.AddCommand(devStopCommand(&options.Dir), devServersCommand())
	return cmd
}

// checkDevFlags finds a mistake before any server has been started for it.
func checkDevFlags(options devstack.Options) error {
	if options.Port < 0 || options.Port > 65535 {
		return fmt.Errorf("--port: %d is not between 0 and 65535", options.Port)
	}
	return checkShipAfter(options.ShipAfter)
}

func checkShipAfter(after string) error {
	if after == "" || after == "off" {
		return nil
	}
	if d, err := time.ParseDuration(after); err != nil || d < 0 {
		return fmt.Errorf("--ship-after: %q is neither a duration, such as 0s or 2m, nor off", after)
	}
	return nil
}

func runStack(ctx context.Context, out io.Writer, options devstack.Options) error {
	// A closed terminal stops the stack cleanly too, unless nohup said otherwise.
	if !signal.Ignored(syscall.SIGHUP) {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	fmt.Fprintf(options.Progress, "Starting Millrace in %s\n", options.Dir)
	stack, err := devstack.Start(ctx, options)
	if ctx.Err() != nil && err != nil {
		return nil // it was told to stop, and has
	} else if err != nil {
		return err
	}
	defer stack.Close()

	printWelcome(out, stack.Info(), options.Dir)
	<-ctx.Done()
	fmt.Fprintln(options.Progress, "Stopping")
	return nil
}

// detachStack runs this same command line in the background.
func detachStack(ctx context.Context, out io.Writer, dir string) error {
	binary, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find the millrace binary: %w", err)
	}
	again := exec.Command(binary, append(os.Args[1:], "--detach=false")...)
	info, started, err := devstack.Detach(ctx, dir, again)
	if err != nil {
		return err
	}
	printWelcome(out, info, dir)
	if !started {
		fmt.Fprintln(out, "\nIt was running already. Stop it first for new code, flags or settings to take effect.")
	}
	return nil
}
