package released

import (
	"bytes"
	"encoding/json"
	"go/importer"
	"go/token"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/cli"
)

const module = "github.com/millrace/millrace/"

// listed is what `go list` says of a package.
type listed struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
}

// compile gives the module's packages by import path, each with the compiler's
// file of its exports. That is quicker than type-checking them from source.
func compile(t *testing.T) map[string]listed {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-json=ImportPath,Dir,Export,GoFiles", module+"...")
	list.Stderr = t.Output()
	out, err := list.Output()
	require.NoError(t, err)

	packages := map[string]listed{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		require.NoError(t, decoder.Decode(&p))
		if len(p.GoFiles) > 0 {
			packages[p.ImportPath] = p
		}
		// `go test` reuses a result until a file changes that the test itself has looked at.
		for _, file := range p.GoFiles {
			_, err := os.Stat(filepath.Join(p.Dir, file))
			require.NoError(t, err)
		}
	}
	return packages
}

func TestNoReleasedGoNameIsRemovedOrChanged(t *testing.T) {
	packages := compile(t)
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(packages[path].Export)
	})
	var today []string
	for path := range packages {
		pkg, err := compiled.Import(path)
		require.NoError(t, err)
		if pkg.Name() == "main" || strings.Contains(path, "/internal/") { // no other module can import these
			continue
		}
		for _, line := range exportsOf(pkg) {
			today = append(today, strings.TrimPrefix(path, module)+": "+line)
		}
	}
	assert.Empty(t, strings.Join(Missing(t, "go", cli.Version, today), "\n"))
}
