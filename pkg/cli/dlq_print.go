package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/millrace/millrace/pkg/api"
)

func printLetters(out io.Writer, letters []api.DeadLetter) error {
	if len(letters) == 0 {
		_, err := fmt.Fprintln(out, "There are no dead letters.")
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tQUEUE\tFAILED\tMESSAGE\tORDER\tERROR")
	for _, l := range letters {
		fmt.Fprintf(table, "%s\t%s\t%s\t%.40s\t%s\t%.100s\n",
			l.LetterID, l.Queue, failedAt(l), oneLine(l.EventType), oneLine(l.OrderID), oneLine(l.Error))
	}
	return table.Flush()
}

const letterLayout = `Letter:       %s
Queue:        %s
Failed:       %s
Handler:      %s
Attempts:     %d
Message:      %s
Order:        %s
Correlation:  %s
Error:        %s

%s
`

func printLetter(out io.Writer, l api.DeadLetter, body string) error {
	_, err := fmt.Fprintf(out, letterLayout, l.LetterID, l.Queue, failedAt(l), oneLine(l.Handler), l.Attempts,
		oneLine(l.EventType), oneLine(l.OrderID), oneLine(l.CorrelationID), oneLine(l.Error), harmless(body))
	return err
}

func failedAt(l api.DeadLetter) string {
	if l.FailedAt.IsZero() {
		return "-"
	}
	return l.FailedAt.UTC().Format(time.RFC3339)
}

func oneLine[Text ~string](text Text) string {
	return cmp.Or(harmless(strings.Join(strings.Fields(string(text)), " ")), "-")
}

// harmless replaces control characters, which a terminal would take for commands.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
