package devstack

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/millrace/millrace/pkg/wait"
)

const (
	firstRestartDelay   = 100 * time.Millisecond
	longestRestartDelay = 5 * time.Second
	// stopGrace is how long a child may take to stop before it is killed.
	stopGrace = 40 * time.Second
)

// supervise runs the child again and again until ctx ends, ever more slowly while it keeps failing.
func (c *child) supervise(ctx context.Context) {
	// The kernel sends orphanSignal when the thread that forked ends, not the process.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	for delay := firstRestartDelay; ; delay = min(2*delay, longestRestartDelay) {
		began := time.Now()
		killed := c.runOnce(ctx)
		if !killed {
			c.failures.Add(1)
		}
		if killed || time.Since(began) > 2*longestRestartDelay {
			delay = firstRestartDelay
		}
		if wait.For(ctx, delay) != nil {
			return
		}
	}
}

// runOnce runs the child to its end, and reports whether that came from outside.
func (c *child) runOnce(ctx context.Context) (killed bool) {
	log, err := openToAppend(c.logPath)
	if err != nil {
		fmt.Fprintf(os.Stderr, "cannot start %s: %v\n", c.name, err)
		return false
	}
	defer log.Close()

	cmd := c.command()
	if overrides := c.overrides.Load(); overrides != nil {
		cmd.Env = slices.Concat(cmd.Env, *overrides)
	}
	cmd.Stdout, cmd.Stderr = log, log
	adopt(cmd, c.orphanSignal)
	if err := cmd.Start(); err != nil {
		fmt.Fprintf(log, "cannot start %s: %v\n", c.name, err)
		return false
	}
	pid := cmd.Process.Pid
	c.setPID(pid)
	defer c.setPID(0)

	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // the outcome is in ProcessState
	}()
	select {
	case <-exited:
		c.died(cmd.ProcessState.String())
	case <-ctx.Done():
		end(pid, context.Cause(ctx).(ending).signal, exited) //nolint:errorlint // stop gives no other cause
	}
	_ = syscall.Kill(-pid, syscall.SIGKILL) // whatever it left behind in its group
	fmt.Fprintf(log, "%s %s ended: %s\n", time.Now().Format(time.RFC3339), c.name, cmd.ProcessState)
	return ctx.Err() != nil || !cmd.ProcessState.Exited()
}

func (c *child) setPID(pid int) {
	c.pid.Store(int64(pid))
	c.changed()
}

// end signals a process and waits for it to exit, killing it if it will not.
func end(pid int, signal syscall.Signal, exited <-chan struct{}) {
	if signal != syscall.SIGKILL {
		signalTree(pid, syscall.SIGCONT) // a frozen process would not hear
		_ = syscall.Kill(pid, signal)
		select {
		case <-exited:
			return
		case <-time.After(stopGrace):
		}
	}
	signalTree(pid, syscall.SIGKILL)
	<-exited
}
