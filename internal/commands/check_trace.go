package commands

import (
	"cmp"
	"context"
	"io"

	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// TraceOptions is what the flags say about checking a trace.
type TraceOptions struct {
	// History, if set, is the file for porcupine's page of a history that cannot be ordered.
	History string
}

func (c Checker) checkTrace(ctx context.Context, source formats.Source) ([]spec.Result, error) {
	trace, err := formats.ReadTrace(ctx, source, c.Header)
	if err != nil {
		return nil, err
	}
	return c.Trace.judge(ctx, trace, c.Laws, spec.Result{Subject: source.Name, Replay: c.replay([]string{source.Name})})
}

// judge gives a result, starting from base, for each chosen law on a trace.
func (o TraceOptions) judge(ctx context.Context, t model.Trace, laws spec.Filter, base spec.Result) ([]spec.Result, error) {
	findings, figures := traces.TraceFindings(ctx, t)
	base.Evidence, base.Cases = spec.Observed, 1
	if len(findings) > 0 {
		header, err := formats.TraceHeader(t)
		if err != nil {
			return nil, err
		}
		if len(header) < 16*maxStoredItems {
			base.Counterexample = header
		}
	}
	results := findings.Results(laws.Among(traces.TraceLaws(t.Op)), base)
	logged, page := traces.Census(t), ""
	for i := range results {
		result := &results[i]
		if figure := figures[result.Law]; figure != nil && result.Verdict == spec.Violated {
			if page = cmp.Or(page, figure.History); result.Follows == "" {
				result.Figure = figure
			}
		}
		if reason := logged.WhySkipped(result.Law, result.Verdict); reason != "" {
			*result = spec.Result{
				Law: result.Law, Subject: base.Subject, Evidence: spec.Observed, Verdict: spec.Skipped, Message: reason,
			}
		}
	}
	if o.History == "" || page == "" {
		return results, nil
	}
	return results, formats.WriteFile(o.History, func(w io.Writer) error {
		_, err := io.WriteString(w, page)
		return err
	})
}
