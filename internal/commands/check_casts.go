package commands

import (
	"context"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/check/delivery"
	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// judgeCasts gives a result, starting from base, for each chosen law on a cast log.
func (o TraceOptions) judgeCasts(ctx context.Context, log *castlog.Log, laws spec.Filter, base spec.Result) ([]spec.Result, error) {
	base.Bound = words.Count(len(log.Events), "event")
	if log.Skipped > 0 {
		base.Bound += "; " + words.Count(log.Skipped, "other line") + " skipped"
	}
	outcome := delivery.Judge(ctx, log)
	results := outcome.Results(laws, base)
	return results, o.writeHistory(outcome, results)
}

// CheckCasts judges a cast log that no path leads to, so its results have no replay command.
func CheckCasts(ctx context.Context, file *files.File) (reports.Report, error) {
	log, err := castfile.Read(ctx, []*files.File{file}, files.Header{})
	if err != nil {
		return reports.Report{}, err
	}
	base := spec.Result{Subject: file.Name, Evidence: spec.Observed, Cases: 1}
	results, err := TraceOptions{}.judgeCasts(ctx, log, spec.Filter{}, base)
	return reports.New("check", sweep.DefaultSeed, results), err
}
