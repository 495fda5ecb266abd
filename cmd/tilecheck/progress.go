package main

import (
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is how far the running command is. While its total is 0, only a spinner is shown.
var progress struct{ done, total atomic.Int64 }

func setProgress(done, total int) {
	progress.done.Store(int64(done))
	progress.total.Store(int64(total))
}

// startProgress shows progress on a terminal once the work has taken a second.
func startProgress(label string) (stop func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return func() {}
	}
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		var bar *progressbar.ProgressBar
		var total int64
		for delay := time.Second; ; delay = 100 * time.Millisecond {
			select {
			case <-stopped:
				if bar != nil {
					_ = bar.Clear()
				}
				return
			case <-time.After(delay):
			}
			// A command may learn its total late, or go on to a stage with another.
			if now := progress.total.Load(); bar == nil || now != total {
				if bar != nil {
					_ = bar.Clear()
				}
				bar, total = newBar(label, now), now
			}
			_ = bar.Set64(progress.done.Load())
			_ = bar.RenderBlank()
		}
	})
	return func() {
		close(stopped)
		drawing.Wait()
	}
}

func newBar(label string, total int64) *progressbar.ProgressBar {
	if total == 0 {
		total = -1
	}
	return progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(label), progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
}
