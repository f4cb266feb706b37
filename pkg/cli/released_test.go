package cli

import (
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"

	"github.com/millrace/millrace/pkg/testbed/released"
)

func TestNoReleasedCommandOrFlagIsRemoved(t *testing.T) {
	t.Parallel()
	root := newRoot(nil)
	root.InitDefaultVersionFlag()
	root.InitDefaultCompletionCmd()

	var today []string
	everyCommand(root, func(cmd *cobra.Command) {
		path := cmd.CommandPath()
		today = append(today, path)
		for _, arg := range cmd.ValidArgs { // such as the drills
			today = append(today, path+" "+arg)
		}
		addFlag := func(f *pflag.Flag) {
			today = append(today, path+" --"+f.Name+" "+f.Value.Type())
			if f.Shorthand != "" {
				today = append(today, path+" -"+f.Shorthand)
			}
		}
		cmd.LocalFlags().VisitAll(addFlag)
		cmd.InheritedFlags().VisitAll(addFlag)
	})
	assert.Empty(t, released.Missing(t, "commands", Version, today))
}
