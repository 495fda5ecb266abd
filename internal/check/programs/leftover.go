package programs

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// leftovers returns the sends whose messages no step is left to receive.
func (r *scheduler) leftovers() (sends []stepNo) {
	ahead := r.pendingSteps()
	for _, w := range r.connections {
		for _, message := range w.queue {
			if ahead.receiver(envelope{w.endpoints, message.tag}) == nil {
				sends = append(sends, message.sender)
			}
		}
	}
	return sends
}

// checkLeftovers blames those of the sends that this run has reached.
func (c *checker) checkLeftovers(sends []stepNo) {
	for _, send := range sends {
		if l := sendEnvelope(c.owner[send], c.stepAt(send)); send <= c.owner[send].at() {
			check.Add(&c.findings, spec.Finding{Law: spec.ProgramLeftover, Kind: "left-over",
				Ranks: slices.Compact([]model.Rank{c.rank(l.from), c.rank(l.to)})}, func(f *spec.Finding) string {
				return fmt.Sprintf("%s sends a message to rank %d%s, which never receives it",
					c.cite(f, send), c.rank(l.to), l.label())
			})
		}
	}
}
