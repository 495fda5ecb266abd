// Package traces checks what a trace says happened: its messages, its rounds and its results, and, where
// its events have times, that it is linearizable.
package traces

import (
	"context"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Checks is every check of a trace that needs no clock. The trace's group must be valid.
var Checks = check.Set[model.Trace]{{
	Laws: func(model.Trace) []spec.Law { return auditLaws() },
	Run: func(_ context.Context, t model.Trace, found *check.Found) error {
		findings, figures := auditOf(t)
		found.Findings = append(found.Findings, findings...)
		keep(found, figures)
		return nil
	},
}}

// Judge runs [Checks], and then those of real time.
func Judge(ctx context.Context, t model.Trace) check.Outcome {
	outcome, _ := withRealTime().Run(ctx, t) // any trace can be judged
	return outcome
}

// AllLaws lists the laws that [Judge] decides for a trace of that op.
func AllLaws(op model.Op) []spec.Law { return withRealTime().Laws(model.Trace{Op: op}) }

func withRealTime() check.Set[model.Trace] { return append(slices.Clip(Checks), realTime) }

// Laws lists the laws that [Audit] decides.
func Laws() []spec.Law { return Checks.Laws(model.Trace{}) }

// Audit runs [Checks] alone. It returns a figure for each law that is violated.
func Audit(t model.Trace) (spec.Findings, map[spec.Law]*spec.Figure) {
	outcome, _ := Checks.Run(context.Background(), t) // any trace can be judged
	figures := map[spec.Law]*spec.Figure{}
	for _, law := range outcome.Laws() {
		if figure := outcome.Figure(law); figure != nil {
			figures[law] = figure
		}
	}
	return outcome.Findings, figures
}

func keep(found *check.Found, figures map[spec.Law]*spec.Figure) {
	for law, figure := range figures {
		found.Draw(law, func() *spec.Figure { return figure })
	}
}
