package traces

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/linearizability"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TraceLaws(op model.Op) []spec.Law {
	return slices.Concat(Laws(), linearizability.Laws(op))
}

// TraceFindings runs both checkers. What a model rejects for any reason but time, the laws of a trace
// have explained better, so that is left to them.
func TraceFindings(ctx context.Context, t model.Trace) (spec.Findings, map[spec.Law]*spec.Figure) {
	findings, figures := Audit(t)
	linear, histories := linearizability.Check(ctx, t)
	for law, figure := range histories {
		figures[law] = figure
	}
	for _, f := range linear {
		causes := []spec.Law{spec.TraceResult, spec.TraceFinishOnce}
		if f.Law == spec.LinearLink {
			causes = []spec.Law{spec.TraceMessages}
		}
		if f.Unsure {
			causes = []spec.Law{spec.TraceComplete}
		}
		cause := slices.IndexFunc(findings, func(known spec.Finding) bool {
			return known.Unsure == f.Unsure && slices.Contains(causes, known.Law)
		})
		if f.Kind == linearizability.TooEarly || cause < 0 || f.Unsure && ctx.Err() != nil {
			findings = append(findings, f)
		} else if !slices.Contains(findings[cause].Breaks, f.Law) {
			findings[cause].Breaks = append(slices.Clip(findings[cause].Breaks), f.Law)
		}
	}
	return findings, figures
}

// traceCensus counts what a trace gives the laws to work on.
type traceCensus struct{ calls, messages timing }

// timing counts events, those that have any time, and those that have the time that a model needs.
type timing struct{ events, stamped, usable int }

func Census(t model.Trace) (c traceCensus) {
	for i := range t.Events {
		e, count := &t.Events[i], &c.calls
		switch {
		case ledger.IsMessage(e):
			count = &c.messages
		case e.Action == model.Start && ledger.IsCast(t.Op) && e.Rank != t.Root,
			e.Action == model.Finish && t.Op.Inward() && e.Rank != t.Root:
			continue
		}
		if count.events++; e.HasBegin || e.HasEnd {
			count.stamped++
		}
		if e.HasBegin && e.HasEnd {
			count.usable++
		}
	}
	return c
}

// WhySkipped says why a law had too little to work on to be said to hold, if that is so.
func (c traceCensus) WhySkipped(law spec.Law, verdict spec.Verdict) string {
	count := c.calls
	if law == spec.TraceMessages || law == spec.TraceCausal || law == spec.LinearLink {
		if count = c.messages; count.events == 0 {
			return "the trace logs no sends or receives"
		}
	}
	switch {
	case law.Family() != "linear" || count.events == 0:
	case count.stamped == 0:
		return "the events have no times"
	case count.usable < count.events && verdict == spec.Holds:
		return fmt.Sprintf("%s of %s lack a begin or an end; the times that are given show no fault",
			words.Number(count.events-count.usable), words.Count(count.events, "event"))
	}
	return ""
}
