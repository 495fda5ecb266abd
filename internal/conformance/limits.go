package conformance

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Limits is what a user promises of every route, with ranks down or not. A limit of 0 is none.
type Limits struct {
	// Depth counts the steps from an entry to a rank, and FanOut the ranks that one rank sends to.
	Depth, FanOut int
}

// Laws lists the laws that [Limits.Check] decides.
func (l Limits) Laws() []spec.Law {
	var laws []spec.Law
	if l.Depth > 0 {
		laws = append(laws, spec.ConformMaxDepth)
	}
	if l.FanOut > 0 {
		laws = append(laws, spec.ConformMaxFanOut)
	}
	return laws
}

// Check holds a schedule that obeys the cast laws to the limits.
func (l Limits) Check(s model.Schedule) spec.Findings {
	if l == (Limits{}) {
		return nil
	}
	var findings spec.Findings
	extent := extentOf(s)
	if l.Depth > 0 && extent.Depth > l.Depth {
		findings = spec.Found(spec.ConformMaxDepth, "deep", "the tree is %d deep, but the limit is %d", extent.Depth, l.Depth)
	}
	if l.FanOut > 0 && extent.FanOut > l.FanOut {
		findings = append(findings, spec.Found(spec.ConformMaxFanOut, "wide", "rank %d sends to %d ranks, but the limit is %d",
			extent.Busiest, extent.FanOut, l.FanOut)...)
	}
	return findings
}

// extentOf measures a lawful schedule.
func extentOf(s model.Schedule) proof.Extent {
	extent := proof.Measure(s.Members, slices.Values(inPreorder(s)))
	if siblings := len(s.Entries) - 1; siblings > extent.FanOut {
		// The caller stands in for the first entry, and the other entries are its siblings.
		extent.FanOut = siblings
		extent.Busiest = s.Entries[0]
	}
	return extent
}
