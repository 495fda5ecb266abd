package commands

import (
	"cmp"
	"context"
	"io"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/castrun"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/delivery"
	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/reports"
)

// runCasts is [Runner.Run] for casts on a mesh.
func (r Runner) runCasts(ctx context.Context) (reports.Report, error) {
	c := catalogue.CastRun{
		Tile: r.Tile, Tiling: r.Tiling, Down: r.Down, Casts: r.Casts, Rounds: cmp.Or(r.Rounds, 1),
		Crashes: r.Crashes, Seed: r.Seed, Fault: castrun.Fault(r.Fault),
	}
	if err := c.Validate(); err != nil {
		return reports.Report{}, err
	}
	if len(r.Laws.Among(delivery.Laws(castlog.Header{}))) == 0 {
		return reports.Report{}, check.ErrNoLaw
	}
	log, err := c.Execute(ctx)
	if err == nil && r.TraceFile != "" {
		for i := range log.Events {
			log.Events[i].Line = int32(i + 2)
		}
		err = files.WriteFile(r.TraceFile, func(w io.Writer) error { return castfile.Write(w, log) })
	}
	if err != nil {
		return reports.Report{}, err
	}
	results, err := r.judgeCasts(ctx, log, r.Laws, r.base(c))
	return reports.New("run", c.Seed, results), err
}
