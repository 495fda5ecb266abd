package check

import (
	"cmp"

	"github.com/tilecheck/tilecheck/spec"
)

// Found is what checks have learnt of one subject.
type Found struct {
	Findings spec.Findings
	// LeastBuffer is the fewest messages that a connection must hold for a program to finish, if that is known.
	LeastBuffer *int

	figures map[spec.Law]func() *spec.Figure
	skipped map[spec.Law]string
}

// Draw says how to picture a law's violation. The picture is drawn only if it is asked for, and may be nil.
func (f *Found) Draw(law spec.Law, figure func() *spec.Figure) {
	if f.figures == nil {
		f.figures = map[spec.Law]func() *spec.Figure{}
	}
	f.figures[law] = figure
}

// Figure pictures a law's violation, or returns nil.
func (f *Found) Figure(law spec.Law) *spec.Figure {
	if draw := f.figures[law]; draw != nil {
		return draw()
	}
	return nil
}

// Skip says why a law had too little to work on to be said to hold. A violation of it still counts.
func (f *Found) Skip(law spec.Law, why string) {
	if f.skipped == nil {
		f.skipped = map[spec.Law]string{}
	}
	f.skipped[law] = why
}

// An Outcome is the laws that were run on one subject, and what was found. Only [Set.Run] makes one.
type Outcome struct {
	Found
	laws []spec.Law
}

// Laws lists the laws that were decided.
func (o Outcome) Laws() []spec.Law { return o.laws }

// Results gives a result for each law that the filter picks. Each starts as a copy of base, and keeps
// base's counterexample, figure and replay command only if the law does not hold.
func (o Outcome) Results(filter spec.Filter, base spec.Result) []spec.Result {
	results := o.Findings.Results(filter.Among(o.laws), base)
	for i := range results {
		result := &results[i]
		switch why := o.skipped[result.Law]; {
		case result.Verdict == spec.Violated && result.Follows == "":
			result.Figure = cmp.Or(o.Figure(result.Law), result.Figure)
		case result.Verdict != spec.Violated && why != "":
			*result = spec.Result{
				Law: result.Law, Subject: base.Subject, Evidence: base.Evidence, Verdict: spec.Skipped, Message: why,
			}
		}
		if result.Law == spec.ProgramDeadlock {
			result.LeastBuffer = o.LeastBuffer
		}
	}
	return results
}
