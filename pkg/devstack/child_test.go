package devstack

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const patience, tick = time.Minute, 10 * time.Millisecond

// emptyStack has a folder and no children.
func emptyStack(t *testing.T, options Options) *Stack {
	t.Helper()
	options.Dir, options.Progress = t.TempDir(), io.Discard
	s, err := launch(t.Context(), options, func(*Stack) error { return nil })
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

// scriptedStack has one child, named script, which is ready once it has logged a number.
func scriptedStack(t *testing.T, script string) (*Stack, error) {
	t.Helper()
	s := emptyStack(t, Options{})
	s.add(&s.services, &child{
		name:    "script",
		command: func() *exec.Cmd { return exec.Command("sh", "-c", script) },
		probe: func(context.Context) error {
			_, err := strconv.Atoi(s.LogTail("script"))
			return err
		},
	})
	return s, errors.Join(s.startTier(t.Context(), s.services), s.publishInfo())
}

// familyStack's child has a child of its own, whose pid is returned.
func familyStack(t *testing.T) (*Stack, int) {
	t.Helper()
	s, err := scriptedStack(t, "sleep 600 & echo $!; wait")
	require.NoError(t, err)
	grandchild, err := strconv.Atoi(s.LogTail("script"))
	require.NoError(t, err)
	return s, grandchild
}

func inState(pid int, states ...string) func() bool {
	return func() bool {
		status, err := (&process.Process{Pid: int32(pid)}).Status()
		if err != nil {
			return slices.Contains(states, process.Zombie)
		}
		return slices.Contains(states, status[0])
	}
}

func gone(pid int) func() bool { return inState(pid, process.Zombie) }

func TestAChildThatDiesIsStartedAgainAndItsPIDPublished(t *testing.T) {
	t.Parallel()
	s, grandchild := familyStack(t)
	first := s.Info().PIDs["script"]
	victim, err := os.FindProcess(first)
	require.NoError(t, err)
	require.NoError(t, victim.Kill())

	require.Eventually(t, func() bool {
		info, err := ReadInfo(s.options.Dir)
		return err == nil && info.PIDs["script"] != 0 && info.PIDs["script"] != first
	}, patience, tick)
	require.Eventually(t, gone(grandchild), patience, tick)
}

func TestACrashedChildStaysDownUntilResumed(t *testing.T) {
	t.Parallel()
	s, grandchild := familyStack(t)
	require.NoError(t, s.Crash("script"))
	require.Eventually(t, gone(grandchild), patience, tick)
	require.NoError(t, s.Kill("script"))
	require.NoError(t, s.WaitReady(t.Context()), "a child held down is not waited for")
	assert.Empty(t, s.Info().PIDs)

	require.NoError(t, s.Resume("script"))
	require.Eventually(t, func() bool { return s.Info().PIDs["script"] != 0 }, patience, tick)
}

func TestFreezingReachesAChildsChildren(t *testing.T) {
	t.Parallel()
	s, grandchild := familyStack(t)
	require.NoError(t, s.Freeze("script"))
	require.Eventually(t, inState(grandchild, process.Stop), patience, tick)
	require.NoError(t, s.Thaw("script"))
	require.Eventually(t, inState(grandchild, process.Sleep), patience, tick)
}

func TestClosingLetsEvenAFrozenChildFinishCleanly(t *testing.T) {
	t.Parallel()
	s, err := scriptedStack(t, "trap 'echo drained; exit' TERM; sleep 600 & echo $!; wait")
	require.NoError(t, err)
	require.NoError(t, s.Freeze("script"))
	s.Close()

	assert.Contains(t, s.LogTail("script"), "drained")
	assert.NoFileExists(t, s.path(infoFile))
	assert.ErrorContains(t, s.Resume("script"), "closed")
}

func TestAChildThatCannotStartIsReportedWithItsLog(t *testing.T) {
	t.Parallel()
	_, err := scriptedStack(t, "echo MILLRACE_HOLD_TTL is not a duration; exit 1")
	assert.ErrorContains(t, err, "MILLRACE_HOLD_TTL is not a duration")
}

func TestAnUnknownChildIsRefusedByName(t *testing.T) {
	t.Parallel()
	assert.ErrorContains(t, emptyStack(t, Options{}).Kill("paymnet"), `"paymnet"`)
}
