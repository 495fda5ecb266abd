package programs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// maxDrawnSteps is how much of a run a figure holds.
const maxDrawnSteps = 40

// figure draws the run that was judged, as far as it leads to the first of some findings.
// It is nil if that blames no rank.
func (c *checker) figure(findings spec.Findings) *spec.Figure {
	if len(findings) == 0 || len(findings[0].Ranks) == 0 {
		return nil
	}
	finding := findings[0]
	var atFault []stepNo
	for _, f := range findings {
		atFault = append(atFault, c.stepsAt(f.Places)...)
	}
	var moments []spec.Moment
	for _, n := range c.leadingTo(c.stepsAt(finding.Places), finding.Ranks[0]) {
		moment := spec.Moment{
			Rank: c.rank(c.owner[n].rank), Label: c.tell(n), Fault: slices.Contains(atFault, n),
		}
		if step := c.stepAt(n); step.Kind.HasTo() && step.Kind != program.Flush && step.Kind != program.Fence {
			moment.To = new(c.rank(step.To))
		}
		if c.stepAt(n).Kind.Sends() && !slices.Contains(c.match, n) {
			moment.Kind = spec.MomentLost
		}
		moments = append(moments, moment)
	}
	last := spec.Moment{Rank: finding.Ranks[0], Label: finding.Message, Fault: true, Kind: spec.MomentFinding}
	return &spec.Figure{Sequence: append(moments, last), OmittedMoments: len(c.ran) - len(moments)}
}

// leadingTo picks the steps to draw, in the order in which they ran: all of a short run, or else the nearest
// causes of some steps. If none of those ran, the last step of a rank stands in for them.
func (r *scheduler) leadingTo(steps []stepNo, rank model.Rank) []stepNo {
	if len(r.ran) <= maxDrawnSteps {
		return r.ran
	}
	chosen := slices.DeleteFunc(slices.Clone(steps), func(n stepNo) bool { return n >= r.owner[n].at() })
	for _, n := range slices.Backward(r.ran) {
		if len(chosen) == 0 && r.rank(r.owner[n].rank) == rank {
			chosen = append(chosen, n)
		}
	}
	order := newHappensBefore(r)
	order.prepare()
	for i := 0; i < len(chosen); i++ {
		for _, cause := range slices.Backward(order.causes(nil, chosen[i])) {
			if len(chosen) < maxDrawnSteps && !slices.Contains(chosen, cause) {
				chosen = append(chosen, cause)
			}
		}
	}
	slices.SortFunc(chosen, func(a, b stepNo) int { return cmp.Compare(order.time[a], order.time[b]) })
	return slices.Compact(chosen)
}

func (r *scheduler) tell(n stepNo) string {
	if r.stepAt(n).Kind >= program.Store {
		return TellOneSided(r.program, r.idOf(n))
	}
	return r.where(n) + " " + r.describe(n)
}

// describe says what a step that ran did.
func (r *scheduler) describe(n stepNo) string {
	step := r.stepAt(n)
	chunks := func(first program.Slot) string {
		if step.Count == 1 {
			return SlotName(r.program, first)
		}
		if r.program.Naming != nil { // whose chunks need not be the program's
			return SlotName(r.program, first) + " onward"
		}
		return fmt.Sprintf("%d chunks at %v", step.Count, first)
	}
	src, dst := chunks(step.Src), chunks(step.Dst)
	var from, to model.Rank
	if step.Kind.Receives() {
		from = r.rank(r.owner[r.match[n]].rank)
	}
	if step.Kind.Sends() {
		to = r.rank(step.To)
	}
	switch step.Kind {
	case program.Send:
		if step.Lend {
			return fmt.Sprintf("lends %s to rank %d", src, to)
		}
		return fmt.Sprintf("sends %s to rank %d", src, to)
	case program.Receive:
		return fmt.Sprintf("receives from rank %d into %s", from, dst)
	case program.Copy:
		return fmt.Sprintf("copies %s to %v", src, SlotName(r.program, step.Dst))
	case program.Combine:
		return fmt.Sprintf("combines %s into %v", src, SlotName(r.program, step.Dst))
	case program.Clear:
		return "clears " + dst
	case program.ReceiveSend:
		return fmt.Sprintf("receives from rank %d into %s, and sends it to rank %d", from, dst, to)
	case program.ReceiveCombine:
		return fmt.Sprintf("combines rank %d's message with %s into %v", from, src, step.Dst)
	case program.ReceiveCombineSend:
		return fmt.Sprintf("combines rank %d's message with %s into %v, and sends it to rank %d", from, src, step.Dst, to)
	case program.ReceiveCombineForward:
		return fmt.Sprintf("combines rank %d's message with %s, and sends it to rank %d", from, src, to)
	}
	return "waits"
}
