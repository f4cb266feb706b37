package stockfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/millrace/millrace/pkg/contract"
)

// column is a column to look for.
type column struct {
	what, option string
	// headings is in groups, of which an earlier one wins. Two from one group are ambiguous.
	headings [][]string
}

var (
	skuColumn = column{"SKU", "sku_column (--sku-column)", [][]string{{"sku", "Variant SKU"}}}
	// Shopify's inventory export has two of these, and only its owner knows which was meant.
	countColumn = column{"count", "count_column (--count-column)", [][]string{
		{"on_hand"},
		{"Variant Inventory Qty", "Inventory quantity", "On hand (current)", "On hand (new)", "Stock", "qty", "quantity"},
	}}
	locationColumn = column{headings: [][]string{{"source_code"}, {"Location"}}}
)

// named is the column under the heading that the caller chose, if any.
func (c column) named(heading string) column {
	if fold(heading) != "" {
		c.headings = [][]string{{heading}}
	}
	return c
}

// find lists the places of the best headings that a row has.
func (c column) find(folded []string) (places []int) {
	for _, group := range c.headings {
		for _, heading := range group {
			want := fold(heading)
			for i, name := range folded {
				if name == want {
					places = append(places, i)
				}
			}
		}
		if places != nil {
			break
		}
	}
	return places
}

func (c column) missing() string {
	known := strings.Join(slices.Concat(c.headings...), ", ")
	return fmt.Sprintf("no %s column (%s): name it with %s", c.what, known, c.option)
}

func (c column) ambiguity(names []string, places []int) error {
	if len(places) < 2 {
		return nil
	}
	first, second := names[places[0]], names[places[1]]
	if fold(first) == fold(second) {
		return fmt.Errorf("two columns are headed %q: remove or rename one", first)
	}
	return fmt.Errorf("both %q and %q could be the %s: choose with %s", first, second, c.what, c.option)
}

// fold makes "On hand", "ON_HAND" and "onHand" one heading.
func fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return r
	}, string(contract.SKU(heading).Key()))
}
