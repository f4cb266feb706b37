package devstack

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// LogPath returns the file that a child logs to.
func (s *Stack) LogPath(name string) string { return s.path("logs", name+".log") }

// LogTail returns the last lines that a child has logged.
func (s *Stack) LogTail(name string) string { return tail(s.LogPath(name)) }

// say tells the user something, by way of [Options.Progress].
func (s *Stack) say(format string, args ...any) {
	s.sayMu.Lock()
	defer s.sayMu.Unlock()
	fmt.Fprintf(s.options.Progress, format+"\n", args...)
}

func openToAppend(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// tail returns the last lines of a log, or why it cannot.
func tail(path string) string {
	const mostLines, mostBytes = 20, 8 << 10
	file, err := os.Open(path)
	if err != nil {
		return err.Error()
	}
	defer file.Close()
	_, _ = file.Seek(-mostBytes, io.SeekEnd) // a shorter file is read from its start
	data, err := io.ReadAll(file)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	return strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
}
