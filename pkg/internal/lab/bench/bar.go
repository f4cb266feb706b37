package bench

import (
	"time"

	"github.com/schollz/progressbar/v3"
)

const barSteps = 1000

// bar is a progress bar. Its errors are ignored: one that cannot be drawn spoils no run.
type bar struct{ *progressbar.ProgressBar }

func (r *run) bar(name string) bar {
	return bar{progressbar.NewOptions(barSteps,
		progressbar.OptionSetWriter(r.progress), progressbar.OptionSetDescription(name),
		progressbar.OptionThrottle(time.Second), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetPredictTime(false))}
}

// show stops short of full, since a full bar clears itself.
func (b bar) show(share float64) { _ = b.Set(min(int(share*barSteps), barSteps-1)) }

func (b bar) end() { _ = b.Finish() }
