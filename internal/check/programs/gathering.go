package programs

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// This file finds gatherings: receives from any rank among which it does not matter which takes which message.
//
// A gathering is a stretch of a rank's only thread with like receives from any rank, and only local steps between
// them. Claim: if the same messages are taken in another order, no law is judged differently, provided that
//
//  1. every chunk that leaves the rank, in a message or when it returns, has either none of those messages in it
//     or each of them once, under an operator for which their order does not matter; and
//  2. nothing that the stretch writes is lent, and no wait for room orders any memory.
//
// Why: other threads learn of the stretch only after its last receive, which follows all the sends whatever their
// order, so they are ordered as here. By 2 nothing else can race with the stretch, and by 1 they get the same data.
//
// TestGatheringsAgree in internal/commands guards the claim.

// gatherings returns, for each receive of a gathering, the gathering's first.
func (c *checker) gatherings() map[stepNo]stepNo {
	if c.oneSided || !c.finished() || len(c.findings) > 0 || slices.Contains(c.exchanges, true) ||
		c.assume.Buffer != nil && slices.Contains(c.racyRanks(), true) {
		return nil
	}
	firsts := map[stepNo]stepNo{}
	sums := c.sumsInAnyOrder()
	for _, threads := range c.threads {
		if len(threads) != 1 {
			continue
		}
		t := &threads[0]
		for i := 0; i < len(t.steps); i++ {
			receives := likeReceives(t.steps, i)
			if len(receives) < 2 {
				continue
			}
			i = receives[len(receives)-1]
			if !c.writesLent(t, receives[0], i) && c.hidesOrder(t, receives, sums) {
				for _, position := range receives {
					firsts[t.first+stepNo(position)] = t.first + stepNo(receives[0])
				}
			}
		}
	}
	return firsts
}

// likeReceives returns the positions of the receives of the stretch that starts at a step.
func likeReceives(steps program.Thread, start int) (positions []int) {
	first := &steps[start]
	for i := start; i < len(steps); i++ {
		step := &steps[i]
		local := step.Kind == program.Nop || step.Kind.Writes() && !step.Kind.Receives()
		switch {
		case step.Kind.Receives() && !step.Kind.Sends() && step.From == program.Any &&
			step.Channel == first.Channel && step.Tag == first.Tag && step.Count == first.Count && step.Call == first.Call:
			positions = append(positions, i)
		case !local || i == start:
			return positions
		}
	}
	return positions
}

// sumsInAnyOrder reports whether no law can tell in which order a sum was made. With floating-point numbers, ranks
// that must agree do so in every order if they hold copies of one sum: so if no sum was computed twice.
func (c *checker) sumsInAnyOrder() bool {
	if c.assume.Operator != spec.Float || !slices.Contains(c.lawsOfTheRun(), spec.DataAgreement) {
		return c.assume.Operator != spec.Ordered
	}
	values := int(spec.Identity) + 1
	for rank := range model.Index(len(c.threads)) {
		values += max(1, c.program.Rounds()) * c.machine.Len(rank, program.Input)
	}
	for _, step := range c.program.Steps {
		if step.Kind.Combines() {
			values += step.Len()
		}
	}
	return values == c.judge.terms.Len()
}

// writesLent reports whether the steps from first to last write a chunk that their thread ever lends.
func (c *checker) writesLent(t *thread, first, last int) bool {
	lent := map[program.Cell]bool{}
	for i := 0; i < len(t.steps) && t.lent; i++ {
		for chunk := 0; t.steps[i].Lend && chunk < t.steps[i].Len(); chunk++ {
			cell, _ := c.machine.Cell(t.rank, t.steps[i].Src.Plus(chunk))
			lent[cell] = true
		}
	}
	for i := first; i <= last && t.lent; i++ {
		for chunk := 0; t.steps[i].Kind.Writes() && chunk < t.steps[i].Len(); chunk++ {
			if cell, _ := c.machine.Cell(t.rank, t.steps[i].Dst.Plus(chunk)); lent[cell] {
				return true
			}
		}
	}
	return false
}

// mixture is what a chunk holds of a gathering's messages: the same chunk of those from begin up to end, each
// once. The zero mixture has none of them, or all, and so does not show their order.
type mixture struct {
	begin, end, chunk int
	// muddled is true of anything else.
	muddled bool
}

// plus combines two mixtures. Whole is the number of messages that hides their order, or 0 if none does.
func (a mixture) plus(b mixture, whole int) mixture {
	if b.begin < a.begin {
		a, b = b, a
	}
	switch {
	case a == mixture{}:
		return b
	case b == mixture{}:
		return a
	case a.muddled || b.muddled || a.end != b.begin || a.chunk != b.chunk:
		return mixture{muddled: true}
	case b.end-a.begin == whole:
		return mixture{}
	}
	a.end = b.end
	return a
}

// mixtures holds the chunks of one rank that show the order of a gathering's messages.
type mixtures struct {
	layout *program.Layout
	rank   model.Index
	whole  int
	held   map[program.Cell]mixture
}

func (m mixtures) at(slot program.Slot) mixture {
	if cell, ok := m.layout.Cell(m.rank, slot); ok {
		return m.held[cell]
	}
	return mixture{}
}

func (m mixtures) set(slot program.Slot, value mixture) {
	cell, ok := m.layout.Cell(m.rank, slot)
	if ok && value == (mixture{}) {
		delete(m.held, cell)
	} else if ok {
		m.held[cell] = value
	}
}

// reachTheCaller reports whether one of them is in the input or the output.
func (m mixtures) reachTheCaller() bool {
	scratch, _ := m.layout.Cell(m.rank, program.Scratch.At(0))
	for cell := range m.held {
		if cell < scratch {
			return true
		}
	}
	return false
}

// do follows a step, and returns what it computes. Message is the number of the gathering's message that it takes, or -1.
func (m mixtures) do(step *program.Step, message int) []mixture {
	result := make([]mixture, step.Len())
	for chunk := range result {
		if message >= 0 {
			result[chunk] = mixture{begin: message, end: message + 1, chunk: chunk}
		}
		if step.Kind.Reads() {
			result[chunk] = result[chunk].plus(m.at(step.Src.Plus(chunk)), m.whole)
		}
		if step.Kind == program.Combine {
			result[chunk] = result[chunk].plus(m.at(step.Dst.Plus(chunk)), m.whole)
		}
	}
	for chunk := 0; chunk < len(result) && step.Kind.Writes(); chunk++ {
		m.set(step.Dst.Plus(chunk), result[chunk])
	}
	return result
}

// hidesOrder follows the messages of some receives through the rest of their thread, and checks condition 1.
func (c *checker) hidesOrder(t *thread, receives []int, sums bool) bool {
	m := mixtures{layout: c.machine.Layout, rank: t.rank, held: map[program.Cell]mixture{}}
	if sums {
		m.whole = len(receives)
	}
	showsOrder := func(chunk mixture) bool { return chunk != mixture{} }
	for i, taken := receives[0], 0; i < len(t.steps) && (taken < len(receives) || len(m.held) > 0); i++ {
		step, message := &t.steps[i], -1
		if taken < len(receives) && receives[taken] == i {
			message = taken
			taken++
		}
		result := m.do(step, message)
		if step.Kind.Sends() && slices.ContainsFunc(result, showsOrder) || step.Kind == program.Return && m.reachTheCaller() || c.stopped() {
			return false
		}
	}
	return !m.reachTheCaller()
}
