package cli

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/millrace/millrace/pkg/api"
)

func rebuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rebuild", GroupID: groupOperate, Args: cobra.NoArgs,
		Short: "Rebuild the read model from the order service",
		Long: `Compare every order in the read model, the copy that look-ups and searches read,
with the order service, and mend the rows that are missing, damaged or stray.

Orders keep flowing meanwhile, and it is safe to interrupt. Timelines are left as
they are. It needs an operator's key.`,
		Example: "  millrace rebuild\n  millrace rebuild --json",
	}
	remote := addRemote(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		bar := progressbar.NewOptions(-1,
			progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetVisibility(!remote.json),
			progressbar.OptionSetDescription("Rebuilding"), progressbar.OptionShowCount(),
			progressbar.OptionClearOnFinish())
		report, err := rebuild(cmd.Context(), remote.client(), func(checked, total int) {
			bar.ChangeMax(max(checked, total) + 1) // a full bar would stop, and orders are still coming
			_ = bar.Set(checked)
		})
		_ = bar.Finish()
		if err != nil {
			return fmt.Errorf("rebuild, after %d orders: %w", report.Checked, err)
		}
		if remote.json {
			return printJSON(cmd.OutOrStdout(), report)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Checked %d orders: %d repaired, %d removed.\n",
			report.Checked, report.Repaired, report.Removed)
		return err
	}
	return cmd
}

func rebuild(ctx context.Context, client api.Client, progress func(checked, total int)) (api.Rebuilt, error) {
	var report api.Rebuilt
	patiently := failsafe.With(retrypolicy.NewBuilder[api.RebuiltPage]().
		HandleIf(func(_ api.RebuiltPage, err error) bool {
			return api.StatusOf(err) == http.StatusServiceUnavailable || api.StatusOf(err) == http.StatusTooManyRequests
		}).
		WithDelay(time.Second).WithMaxRetries(30).ReturnLastFailure().Build()).WithContext(ctx)

	req := api.RebuildRequest{Page: api.Page{Limit: 500}}
	for {
		page, err := patiently.Get(func() (api.RebuiltPage, error) {
			return api.RebuildReadModel.Call(ctx, client, req)
		})
		if err != nil {
			return report, err
		}
		report.Checked += page.Checked
		report.Repaired += page.Repaired
		report.Removed += page.Removed
		progress(report.Checked, page.Total)
		if req.Cursor = page.NextCursor; req.Cursor == "" {
			return report, nil
		}
	}
}
