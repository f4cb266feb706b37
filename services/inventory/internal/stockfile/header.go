package stockfile

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/millrace/millrace/pkg/api"
)

const (
	// maxTitleLines is how many lines with something on them may stand above the headings.
	maxTitleLines  = 100
	maxHeaderBytes = 256 << 10
	separators     = ",;\t|"
)

// header is the row of headings, and the places of those that matter. A file
// with no locations has -1 for that.
type header struct {
	names                []string
	sku, count, location int
}

// findHeader looks for the first line that, under some separator, has both
// headings. That settles the separator too, and passes over a title or a `sep=;`.
func findHeader(text string, options Options) (header, *rows, error) {
	sku, count := skuColumn.named(options.SKUColumn), countColumn.named(options.CountColumn)
	var nearMiss error // about the first line that has only one of the two
	number, offset, tried := 0, 0, 0
	for line := range strings.Lines(text) {
		rest := text[offset:]
		number, offset = number+1, offset+len(line)
		if strings.Trim(line, separators+" \n") == "" {
			continue
		}
		tried++
		if tried > maxTitleLines {
			break
		}
		for _, separator := range separators {
			names, folded := headings(rest, separator)
			skus, counts := sku.find(folded), count.find(folded)
			switch {
			case skus != nil && counts != nil:
				if err := cmp.Or(sku.ambiguity(names, skus), count.ambiguity(names, counts)); err != nil {
					return header{}, nil, refuse(fault(number, err))
				}
				h := header{names: names, sku: skus[0], count: counts[0], location: locationIn(folded)}
				below := newRows(rest, separator, number-1)
				_, _ = below.next() // the headings again
				return h, below, h.check(options)
			case nearMiss == nil && skus != nil:
				nearMiss = refuse(fault(number, fmt.Errorf("there is %s", count.missing())))
			case nearMiss == nil && counts != nil:
				nearMiss = refuse(fault(number, fmt.Errorf("there is %s", sku.missing())))
			}
		}
	}
	if tried == 0 {
		return header{}, nil, api.Refuse(http.StatusUnprocessableEntity,
			"the file is empty: it needs a row of headings, such as sku,on_hand")
	}
	if nearMiss != nil {
		return header{}, nil, nearMiss
	}
	return header{}, nil, api.Refuse(http.StatusUnprocessableEntity,
		"found no row of headings: there is %s; and %s", sku.missing(), count.missing())
}

func locationIn(folded []string) int {
	if places := locationColumn.find(folded); places != nil {
		return places[0]
	}
	return -1
}

// headings reads the first row of text, as written and folded.
func headings(text string, separator rune) (names, folded []string) {
	first, err := newRows(text[:min(len(text), maxHeaderBytes)], separator, 0).next()
	if err != nil {
		return nil, nil
	}
	for i := range first.cells {
		names, folded = append(names, first.cell(i)), append(folded, fold(first.cell(i)))
	}
	return names, folded
}

func (h header) check(options Options) error {
	switch {
	case h.sku == h.count:
		return api.Invalid("count_column", "cannot be the column of the SKUs")
	case options.Location != "" && h.location < 0:
		return api.Invalid("location", "the file has no Location or source_code column")
	}
	return nil
}

// overflows says that a row has a cell too many. Under an empty heading a note is
// harmless, but three digits after the count are the rest of 1,200.
func (h header) overflows(r row) bool {
	if !r.emptyFrom(len(h.names)) {
		return true
	}
	next := h.count + 1
	return next < len(h.names) && h.names[next] == "" && threeDigits.MatchString(r.cell(next))
}

var threeDigits = regexp.MustCompile(`^\d{3}$`)
