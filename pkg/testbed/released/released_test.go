package released

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestANameOfAnyReleaseIsMissedAndANewOneIsWelcome(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS("testdata", fstest.MapFS{
		"flags-1.0.0.txt":    {Data: []byte("--dir\n--port\n")},
		"flags-1.1.0.txt":    {Data: []byte("--json\n--port\n")},
		"settings-1.0.0.txt": {Data: []byte("MILLRACE_KEYS\n")},
	}))
	assert.Empty(t, Missing(t, "flags", "1.1.0", []string{"--port", "--new", "--json", "--dir"}))
	assert.Equal(t, []string{"flags-1.0.0.txt: --dir"}, Missing(t, "flags", "1.1.0", []string{"--json", "--port"}))
}
