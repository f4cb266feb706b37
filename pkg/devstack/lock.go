package devstack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/millrace/millrace/pkg/wait"
)

// lockFile is locked by whoever uses the folder it is in. A stack also writes
// its pid there.
const lockFile = "lock"

// lockMode says why a folder is locked. Those who only look do not shut each
// other out, or one would take the other for a stack, and act on a stale pid.
type lockMode int

const (
	toUse  lockMode = syscall.LOCK_EX
	toLook lockMode = syscall.LOCK_SH
)

var errLocked = errors.New("locked by another process")

// tryLock holds a folder's lock until the file is closed or the process ends.
func tryLock(dir string, mode lockMode) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(dir, lockFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), int(mode)|syscall.LOCK_NB); err != nil {
		file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			err = errLocked
		}
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	return file, nil
}

func awaitLock(ctx context.Context, dir string, mode lockMode) (*os.File, error) {
	for {
		file, err := tryLock(dir, mode)
		if !errors.Is(err, errLocked) || wait.For(ctx, pollEvery) != nil {
			return file, err
		}
	}
}

// occupy takes a folder for this process's stack.
func occupy(ctx context.Context, dir string) (*os.File, error) {
	// A short wait outlasts anyone who only came to see whether it is taken.
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	lock, err := awaitLock(ctx, dir, toUse)
	if errors.Is(err, errLocked) {
		return nil, fmt.Errorf("another stack is running in %s; "+
			"end it with `millrace dev stop --dir %[1]s`, or choose another folder", dir)
	} else if err != nil {
		return nil, err
	}
	if err := os.WriteFile(lock.Name(), []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		lock.Close()
		return nil, err
	}
	return lock, nil
}

// occupant returns the pid of the process that runs a stack in dir, or 0.
func occupant(dir string) (int, error) {
	lock, err := tryLock(dir, toLook)
	switch {
	case err == nil:
		return 0, lock.Close()
	case errors.Is(err, fs.ErrNotExist):
		return 0, nil
	case !errors.Is(err, errLocked):
		return 0, err
	}
	pid, err := os.ReadFile(filepath.Join(dir, lockFile))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(pid))
}
