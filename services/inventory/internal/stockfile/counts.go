package stockfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/millrace/millrace/pkg/api"
	"github.com/millrace/millrace/pkg/contract"
)

// reader is a file that has been read as far as some row.
type reader struct {
	Options
	header       header
	file         File
	seen         map[contract.SKUKey]sighting
	sum          int64
	locationSeen bool
}

// sighting is the first row to give a SKU a count.
type sighting struct {
	line     int
	onHand   int64
	location string
}

// add takes one row below the headings.
func (r *reader) add(row row) error {
	h := r.header
	sku, count, location := contract.SKU(row.cell(h.sku)), row.cell(h.count), row.cell(h.location)
	switch {
	case row.emptyFrom(0), string(sku) == h.names[h.sku] && count == h.names[h.count]: // exports joined end to end
		return nil
	case row.otherSeparator() != "":
		return fmt.Errorf("the cells seem to be separated by %q, which the headings are not: "+
			"use one separator throughout", row.otherSeparator())
	case sku == "":
		return r.skip(row, sku, "no SKU")
	case h.overflows(row):
		return errors.New("there are more cells than headings: " +
			"put quotes around a value that holds the separator, and write counts with no thousands separator")
	case r.Location != "" && !strings.EqualFold(location, strings.TrimSpace(r.Location)):
		return nil
	}
	r.locationSeen = true
	if isNoCount(count) {
		return r.skip(row, sku, "no count")
	}
	onHand, err := parseCount(count, r.NegativeAsZero)
	if err := cmp.Or(checkSKU(sku), err); err != nil {
		return err
	}
	return r.addCount(row, sku, onHand)
}

// addCount keeps a SKU's first count, and holds any later row for it to that.
func (r *reader) addCount(row row, sku contract.SKU, onHand int64) error {
	key, location := sku.Key(), row.cell(r.header.location)
	first, repeated := r.seen[key]
	switch {
	case len(r.file.Counts) > 0 && onHand == r.sum && slices.Contains(totalLabels, fold(string(sku))):
		return r.skip(row, sku, "the total of the rows above")
	case !repeated:
		r.seen[key], r.sum = sighting{row.line, onHand, location}, r.sum+onHand
		r.file.Counts = append(r.file.Counts, Count{Key: key, SKU: sku, OnHand: onHand})
	case !strings.EqualFold(first.location, location):
		return fmt.Errorf("%q is counted at %.60q here and at %.60q on line %d: "+
			"choose one with location (--location), or add them up in one row",
			sku, location, first.location, first.line)
	case first.onHand != onHand:
		return fmt.Errorf("%q has the count %d here and %d on line %d: keep one", sku, onHand, first.onHand, first.line)
	}
	return nil
}

// totalLabels is what a spreadsheet's last row has in place of a SKU.
var totalLabels = []string{"total", "total:", "totals", "grandtotal", "sum"}

func (r *reader) skip(row row, sku contract.SKU, reason string) error {
	if sku.Validate() != nil {
		sku = ""
	}
	r.file.Skipped = append(r.file.Skipped, api.SkippedRow{Line: row.line, SKU: sku, Reason: reason})
	return nil
}
