package commands

import (
	"context"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/check/delivery"
	"github.com/tilecheck/tilecheck/internal/words"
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
