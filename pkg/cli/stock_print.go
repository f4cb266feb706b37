package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/millrace/millrace/pkg/api"
)

// explainRefusedFile gives each fault a line of its own.
func explainRefusedFile(path string, err error) error {
	problem, ok := errors.AsType[*api.Problem](err)
	if !ok || len(problem.Errors) == 0 {
		return err
	}
	var faults strings.Builder
	for _, fault := range problem.Errors {
		fmt.Fprintf(&faults, "\n  %s: %s", fault.Field, fault.Message)
	}
	return fmt.Errorf("nothing was imported from %s:%s", path, faults.String())
}

func printStockImport(out io.Writer, report api.StockImport) {
	verb := "Imported"
	if report.DryRun {
		verb = "Dry run: nothing was changed. Would import"
	}
	fmt.Fprintf(out, "%s %d SKUs from the columns %q and %q: %d new, %d changed, %d unchanged.\n",
		verb, report.Imported, report.SKUColumn, report.CountColumn, report.Created, report.Updated, report.Unchanged)

	const changesShown = 20
	for _, c := range report.Changes[:min(len(report.Changes), changesShown)] {
		if c.Before == nil {
			fmt.Fprintf(out, "  %q: %d (new)\n", c.SKU, c.OnHand)
		} else {
			fmt.Fprintf(out, "  %q: %d (was %d)\n", c.SKU, c.OnHand, *c.Before)
		}
	}
	if more := report.Created + report.Updated - changesShown; more > 0 {
		fmt.Fprintf(out, "  and %d more\n", more)
	}
	for _, row := range report.Skipped {
		if row.SKU == "" {
			fmt.Fprintf(out, "Skipped line %d: %s\n", row.Line, row.Reason)
		} else {
			fmt.Fprintf(out, "Skipped line %d (%q): %s\n", row.Line, row.SKU, row.Reason)
		}
	}
	for _, s := range report.Shortfalls {
		fmt.Fprintf(out, "Shortfall of %d: %q has %d on hand and %d promised\n",
			s.Shortfall, s.SKU, s.OnHand, s.Reserved+s.Committed)
	}
}
