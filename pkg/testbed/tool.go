package testbed

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// toolSources says where each outside tool comes from: a Go module, or a
// conda-forge package. Each is one self-contained executable.
var toolSources = map[string]toolSource{
	"stripe-mock":    {module: "github.com/stripe/stripe-mock@v0.203.0"},
	"kustomize":      {conda: "kustomize"},
	"docker-compose": {conda: "docker-compose"},
}

type toolSource struct{ module, conda string }

// Tool returns the path of stripe-mock, kustomize or docker-compose.
// One that is not on PATH is fetched, once, into the user's cache.
func Tool(t testing.TB, name string) string {
	t.Helper()
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	source, known := toolSources[name]
	require.True(t, known, "%s is not on PATH; install it", name)
	cache, err := os.UserCacheDir()
	require.NoError(t, err)

	path := filepath.Join(cache, "millrace", "tools", name)
	if _, err := os.Stat(path); err != nil {
		require.NoError(t, source.fetch(path), "%s is not on PATH and could not be fetched; install it", name)
	}
	return path
}

// fetch installs aside and then moves the executable, so that packages tested
// side by side never see half of it.
func (s toolSource) fetch(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), "fetching-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	prefix := filepath.Join(scratch, "prefix")
	install, err := s.command(prefix)
	if err != nil {
		return err
	}
	if output, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", install, err, output)
	}
	installed, err := filepath.EvalSymlinks(filepath.Join(prefix, "bin", filepath.Base(path)))
	if err != nil {
		return err
	}
	return os.Rename(installed, path)
}

func (s toolSource) command(prefix string) (*exec.Cmd, error) {
	if s.module != "" {
		install := exec.Command("go", "install", s.module)
		install.Env = append(os.Environ(), "GOBIN="+filepath.Join(prefix, "bin"))
		return install, nil
	}
	for _, conda := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(conda); err == nil {
			return exec.Command(conda, "create", "--yes", "--prefix", prefix,
				"--override-channels", "--channel", "conda-forge", s.conda), nil
		}
	}
	return nil, errors.New("there is no micromamba, mamba or conda")
}
