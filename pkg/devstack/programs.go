package devstack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// errNoServers means that PostgreSQL or RabbitMQ is not installed and cannot be
// fetched. Its message gives the fix.
var errNoServers = errors.New(`PostgreSQL and RabbitMQ are not both installed,
and there is no micromamba, mamba or conda to fetch them with.
Do one of these, then try again:
  Debian, Ubuntu:  sudo apt-get install -y postgresql rabbitmq-server
  macOS:           brew install micromamba
  with Docker:     task up:docker`)

// programs says where the servers' executables are.
type programs struct {
	Postgres string `json:"postgres"`
	RabbitMQ string `json:"rabbitmq"`
	Epmd     string `json:"epmd"`
	Mailpit  string `json:"mailpit,omitempty"`
}

// usable reports whether a stack can run on p. It can do without Mailpit.
func (p programs) usable() bool {
	return executable(p.Postgres) && executable(p.RabbitMQ) && executable(p.Epmd)
}

// FindServers returns the PostgreSQL and RabbitMQ that a new stack would run,
// fetching them if need be.
func FindServers(ctx context.Context, progress io.Writer) (postgres, rabbitMQ string, err error) {
	found, err := findPrograms(ctx, progress)
	return found.Postgres, found.RabbitMQ, err
}

// findPrograms chooses the servers for a new folder: those under MILLRACE_SERVERS
// if it is set, else a full installed set, else conda-forge's, else an installed
// set without Mailpit.
func findPrograms(ctx context.Context, progress io.Writer) (programs, error) {
	if prefix := os.Getenv("MILLRACE_SERVERS"); prefix != "" {
		found := programsIn(serverFolders(prefix))
		if !found.usable() {
			return programs{}, fmt.Errorf("MILLRACE_SERVERS: %s does not hold PostgreSQL, RabbitMQ and Erlang "+
				"where an ordinary user can run them; install them there, or unset it", prefix)
		}
		return found, nil
	}

	onPath := filepath.SplitList(os.Getenv("PATH"))
	installed := programsIn(append(serverFolders("/usr", "/usr/local", "/opt/homebrew"), onPath...))
	if installed.usable() && installed.Mailpit != "" {
		return installed, nil
	}
	fetched, err := condaPrograms(ctx, progress)
	if err != nil && installed.usable() {
		if !errors.Is(err, errNoServers) {
			fmt.Fprintf(progress, "Using the installed servers, without Mailpit: %v\n", err)
		}
		return installed, nil
	}
	return fetched, err
}

// serverFolders lists where Debian, Homebrew and conda keep servers under each
// prefix, newest version first. RabbitMQ's own scripts come before bin, whose
// wrappers switch to the system's user and data.
func serverFolders(prefixes ...string) []string {
	var folders []string
	for _, prefix := range prefixes {
		prefix, _ = filepath.Abs(prefix)
		for _, pattern := range []string{
			"lib/postgresql/[1-9][0-9]/bin", "opt/postgresql@*/bin", "pgsql-*/bin",
			"lib/rabbitmq/sbin", "lib/rabbitmq/bin", "opt/rabbitmq/sbin", "opt/erlang*/bin", "bin", "sbin",
		} {
			matches, _ := filepath.Glob(filepath.Join(prefix, pattern))
			slices.Reverse(matches)
			folders = append(folders, matches...)
		}
	}
	return folders
}

func programsIn(folders []string) programs {
	first := func(name string, suits func(string) bool) string {
		for _, folder := range folders {
			if path := filepath.Join(folder, name); filepath.IsAbs(path) && suits(path) {
				return path
			}
		}
		return ""
	}
	return programs{
		Postgres: first("postgres", func(path string) bool { return executable(path) && reachableByPostgres(path) }),
		RabbitMQ: first("rabbitmq-server", executable),
		Epmd:     first("epmd", executable),
		Mailpit:  first("mailpit", executable),
	}
}

func executable(path string) bool {
	_, err := exec.LookPath(path)
	return path != "" && err == nil
}

// serverEnv is a server's whole environment. Nothing else is inherited, since a
// stray PGPORT or RABBITMQ_* variable would point it at somebody's real data.
func serverEnv(programFolder string, settings ...string) []string {
	path := strings.Join([]string{programFolder, os.Getenv("PATH")}, string(filepath.ListSeparator))
	return append([]string{"PATH=" + path, "LANG=C.UTF-8"}, settings...)
}
