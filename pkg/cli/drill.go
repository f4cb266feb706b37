package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/millrace/millrace/pkg/internal/lab/drill"
	"github.com/millrace/millrace/pkg/internal/lab/naive"
)

func drillCommand() *cobra.Command {
	names := []string{"all"}
	for _, d := range drill.All() {
		names = append(names, d.Name)
	}
	cmd := &cobra.Command{
		Use: "drill [NAME|all]", GroupID: groupLab, Args: cobra.MaximumNArgs(1), ValidArgs: names,
		Short: "Cause one classic failure on a throw-away stack, and watch what happens",
		Long: `Start a stack of its own, cause a failure, tell what is happening, and show the
evidence from the databases, the queues and the card provider. Exit with status 1
if a promise was broken. With no name, list the drills.`,
		Example: "  millrace drill\n  millrace drill late-answer\n  millrace drill all",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listDrills(cmd.OutOrStdout())
			}
			var chosen []drill.Drill
			for _, d := range drill.All() {
				if args[0] == d.Name || args[0] == "all" {
					chosen = append(chosen, d)
				}
			}
			if len(chosen) == 0 {
				return fmt.Errorf("there is no drill %q: choose from %s", args[0], strings.Join(names, ", "))
			}
			return drill.Run(cmd.Context(), cmd.OutOrStdout(), chosen...)
		},
	}
	// The naive shop needs a process of its own, to be killed in.
	cmd.AddCommand(&cobra.Command{
		Use: naive.Command, Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return naive.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	})
	return cmd
}

func listDrills(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, d := range drill.All() {
		fmt.Fprintf(w, "%s\t%s\n", d.Name, d.Shows)
	}
	fmt.Fprintln(w, "\nRun one with `millrace drill NAME`, or every one with `millrace drill all`.")
	return w.Flush()
}
