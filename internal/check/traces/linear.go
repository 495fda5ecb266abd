package traces

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/linearizability"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// realTime holds a trace to porcupine's models. It also skips each law that the trace gives nothing to work on.
var realTime = check.Check[model.Trace]{
	Laws: func(t model.Trace) []spec.Law { return linearizability.Laws(t.Op) },
	Run: func(ctx context.Context, t model.Trace, found *check.Found) error {
		findings, figures := linearizability.Check(ctx, t)
		keep(found, figures)
		for _, finding := range findings {
			interrupted := finding.Unsure && ctx.Err() != nil
			if finding.Kind == linearizability.TooEarly || interrupted || !chargeToCause(found.Findings, finding) {
				found.Findings = append(found.Findings, finding)
			}
		}
		found.Findings = explainedBy(found.Findings, func(f spec.Finding) bool { return f.Kind == linearizability.TooEarly })
		logged := census(t)
		for _, law := range slices.Concat(auditLaws(), linearizability.Laws(t.Op)) {
			if why := logged.whySkipped(law, found.Findings.Against(law).Verdict()); why != "" {
				found.Skip(law, why)
			}
		}
		return nil
	},
}

// chargeToCause adds a model's law to those that an earlier finding breaks, and reports whether there is
// such a finding. What a model rejects for any reason but time, the other laws have explained better.
func chargeToCause(earlier spec.Findings, rejection spec.Finding) bool {
	causes := []spec.Law{spec.TraceResult, spec.TraceFinishOnce}
	switch {
	case rejection.Unsure:
		causes = []spec.Law{spec.TraceComplete}
	case rejection.Law == spec.LinearLink:
		causes = []spec.Law{spec.TraceMessages}
	}
	for i, cause := range earlier {
		if cause.Unsure != rejection.Unsure || !slices.Contains(causes, cause.Law) {
			continue
		}
		if !slices.Contains(cause.Breaks, rejection.Law) {
			earlier[i].Breaks = append(slices.Clip(cause.Breaks), rejection.Law)
		}
		return true
	}
	return false
}

// traceCensus counts what a trace gives the laws to work on.
type traceCensus struct{ calls, messages timing }

// timing counts events, those that have any time, and those that have the time that a model needs.
type timing struct{ events, stamped, usable int }

func census(t model.Trace) (c traceCensus) {
	for i := range t.Events {
		e, count := &t.Events[i], &c.calls
		switch {
		case ledger.IsMessage(e):
			count = &c.messages
		case e.Action == model.Start && ledger.IsCast(t.Op) && e.Rank != t.Root,
			e.Action == model.Finish && t.Op.Inward() && e.Rank != t.Root:
			continue
		}
		count.events++
		if e.HasBegin || e.HasEnd {
			count.stamped++
		}
		if e.HasBegin && e.HasEnd {
			count.usable++
		}
	}
	return c
}

// whySkipped says why a law had too little to work on to be said to hold, if that is so.
func (c traceCensus) whySkipped(law spec.Law, verdict spec.Verdict) string {
	count := c.calls
	if law == spec.TraceMessages || law == spec.TraceCausal || law == spec.LinearLink {
		count = c.messages
		if count.events == 0 {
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
