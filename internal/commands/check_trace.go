package commands

import (
	"context"
	"io"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/tracefile"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// TraceOptions is what the flags say about checking a trace.
type TraceOptions struct {
	// History, if set, is the file for porcupine's page of a history that cannot be ordered.
	History string
}

// judge gives a result, starting from base, for each chosen law on a trace.
func (o TraceOptions) judge(ctx context.Context, t model.Trace, laws spec.Filter, base spec.Result) ([]spec.Result, error) {
	outcome := traces.Judge(ctx, t)
	if len(outcome.Findings) > 0 {
		header, err := tracefile.HeaderLine(t)
		if err != nil {
			return nil, err
		}
		if len(header) < 16*maxStoredItems {
			base.Counterexample = header
		}
	}
	results := outcome.Results(laws, base)
	return results, o.writeHistory(outcome, results)
}

// writeHistory saves porcupine's page for the first violated law that has one, if that was asked for.
func (o TraceOptions) writeHistory(outcome check.Outcome, results []spec.Result) error {
	for _, result := range results {
		figure := outcome.Figure(result.Law)
		if o.History == "" || result.Verdict != spec.Violated || figure == nil || figure.History == "" {
			continue
		}
		return files.WriteFile(o.History, func(w io.Writer) error {
			_, err := io.WriteString(w, figure.History)
			return err
		})
	}
	return nil
}
