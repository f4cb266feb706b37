package stockfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/millrace/millrace/pkg/api"
)

const maxLineBytes = 1 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode gives the file as UTF-8, with every line ending in \n.
func decode(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", api.Refuse(http.StatusBadRequest, "the file is not text: %v", err)
	}
	text := lineEnds.Replace(string(data)) + "\n"
	number := 0
	for line := range strings.Lines(text) {
		number++
		switch {
		case !utf8.ValidString(line) || strings.ContainsRune(line, 0):
			return "", refuse(fault(number, errors.New(`this is not UTF-8 text: save the file as "CSV UTF-8"`)))
		case len(line) > maxLineBytes:
			return "", refuse(fault(number,
				errors.New("the line is longer than 1 MiB: a stock file has one row for each SKU")))
		}
	}
	return text, nil
}

// rows is CSV text, read a row at a time.
type rows struct {
	text      string
	separator rune
	// linesBefore is how many lines of the file come before text.
	linesBefore int
	csv         *csv.Reader
}

func newRows(text string, separator rune, linesBefore int) *rows {
	r := &rows{text: text, separator: separator, linesBefore: linesBefore}
	r.csv = r.reader(text)
	r.csv.LazyQuotes = true // for a name such as 12" ruler
	return r
}

func (r *rows) reader(text string) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = r.separator, -1, true
	reader.TrimLeadingSpace = r.separator != '\t'
	return reader
}

// next gives a row that is good until the next call, or io.EOF.
func (r *rows) next() (row, error) {
	start := r.csv.InputOffset()
	cells, err := r.csv.Read()
	if errors.Is(err, io.EOF) {
		return row{}, io.EOF
	} else if err != nil {
		return row{line: r.linesBefore + 1}, fmt.Errorf("this is not CSV: %w", err)
	}
	line, _ := r.csv.FieldPos(0)
	read := row{line: r.linesBefore + line, cells: cells}

	// Lazy quoting lets a stray quote swallow the rows after it without a word,
	// so a row of several lines must be quoted properly.
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
		if _, err := r.reader(r.text[start:r.csv.InputOffset()]).Read(); err != nil {
			return read, errors.New(`a quote (") is opened and not closed: close it, and double any quote inside it`)
		}
	}
	return read, nil
}

// row is the cells of one row, and the line of the file on which it starts.
type row struct {
	line  int
	cells []string
}

// cell is empty for a column that the row does not reach, or that the file does not have.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return unguard(trim(r.cells[column]))
}

func (r row) emptyFrom(column int) bool {
	return !slices.ContainsFunc(r.cells[min(column, len(r.cells)):], func(cell string) bool { return trim(cell) != "" })
}

// otherSeparator is that of a row which was pasted in from another kind of file:
// it is one cell, which ends in a separator and a number.
func (r row) otherSeparator() string {
	if len(r.cells) > 1 {
		return ""
	}
	rest := strings.TrimRight(r.cells[0], "0123456789. ")
	if rest == r.cells[0] || rest == "" || !strings.Contains(separators, rest[len(rest)-1:]) {
		return ""
	}
	return rest[len(rest)-1:]
}
