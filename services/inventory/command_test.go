//go:build full

package inventory_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/testbed/teststack"
)

func TestTheImportCommandReportsWhatItDid(t *testing.T) {
	s, binary := openShop(t, nil), teststack.Binary(t)
	run := func(t *testing.T, content string, flags ...string) (string, error) {
		t.Helper()
		path := filepath.Join(t.TempDir(), "counts.csv")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		cmd := exec.CommandContext(t.Context(), binary, append([]string{"stock", "import", path}, flags...)...)
		cmd.Env = append(os.Environ(), "MILLRACE_API="+s.Client.URL, "MILLRACE_KEY="+s.Client.Key)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}

	t.Run("takes other columns by flag, and says what a dry run would do", func(t *testing.T) {
		sku := s.stocked(t, 4)
		out, err := run(t, fmt.Sprintf("Artikel;Menge\n%s;9\nB;\n", sku),
			"--sku-column", "Artikel", "--count-column", "Menge", "--dry-run")
		require.NoError(t, err, out)
		assert.Contains(t, out, ": 9 (was 4)")
		assert.Contains(t, out, `Skipped line 3 ("B"): no count`)
		assert.EqualValues(t, 4, s.stock(t, sku).OnHand)
	})

	t.Run("fails with a line for each fault", func(t *testing.T) {
		out, err := run(t, "sku,on_hand\nA,x\nB,1.5\n")
		require.Error(t, err)
		assert.Regexp(t, `nothing was imported from .*counts.csv:\n  line 2: .*\n  line 3: `, out)
	})

	t.Run("loads 100,000 rows, and reports as JSON", func(t *testing.T) {
		file := []byte("sku,on_hand\n")
		for i := range 100_000 {
			file = fmt.Appendf(file, "BULK-%d,%[1]d\n", i)
		}
		out, err := run(t, string(file), "--json")
		require.NoError(t, err, out)
		var report api.StockImport
		require.NoError(t, json.Unmarshal([]byte(out), &report))
		assert.Equal(t, 100_000, report.Created)
		assert.EqualValues(t, 99_999, s.stock(t, "BULK-99999").Available)
	})
}
