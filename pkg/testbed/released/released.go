// Package released keeps later versions from removing a name that a release had.
//
// A test lists today's names of one kind, one to a line, and asks what is
// [Missing]. Each release's list is the sorted file testdata/KIND-VERSION.txt
// beside that test, which `task release:fixtures` writes.
package released

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var keep = flag.Bool("keep", false, "keep today's names as this version's: see `task release:fixtures`")

// Missing returns the lines of every release's list that today lacks. The version
// is today's, and the test fails if it has no list.
func Missing(t testing.TB, kind, version string, today []string) (missing []string) {
	t.Helper()
	today = slices.Compact(slices.Sorted(slices.Values(today)))
	current := filepath.Join("testdata", kind+"-"+version+".txt")
	if *keep {
		require.NoError(t, os.MkdirAll("testdata", 0o750))
		require.NoError(t, os.WriteFile(current, []byte(strings.Join(today, "\n")+"\n"), 0o600))
	}
	require.FileExists(t, current, "run `task release:fixtures`")

	lists, err := filepath.Glob(filepath.Join("testdata", kind+"-*.txt"))
	require.NoError(t, err)
	for _, list := range lists {
		text, err := os.ReadFile(list)
		require.NoError(t, err)
		for name := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n") {
			if _, found := slices.BinarySearch(today, name); !found {
				missing = append(missing, filepath.Base(list)+": "+name)
			}
		}
	}
	return missing
}
