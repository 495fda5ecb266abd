package programs

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model/program"
)

// The doubts that findChoices has about a pair of steps.
const (
	rivalSends int32 = iota
	rivalReceives
	rivalSender
)

// findChoices says how timing could change which send a receive matches, or returns "" if it cannot.
// Crowded is the busiest connection for whose room two threads compete, if there is one.
//
// If another run matched differently, its first such match would involve only steps that this run reached
// too. So it is enough that, among those, rival sends and rival receives are ordered.
func (c *programCheck) findChoices(order *stepOrder) (choice string, crowded *wire) {
	if !c.choices {
		return "", nil
	}
	if doubts := order.unproven(c.rivals()); len(doubts) > 0 {
		earlier, later := c.where(doubts[0].earlier), c.where(doubts[0].later)
		switch doubts[0].about {
		case rivalSends:
			return fmt.Sprintf("%s and %s send on one connection with one tag, in either order", earlier, later), nil
		case rivalReceives:
			return fmt.Sprintf("%s and %s can each take the same message", earlier, later), nil
		}
		return fmt.Sprintf("%s receives from any rank, and can match %s or %s",
			earlier, c.where(c.match[doubts[0].earlier]), later), nil
	}
	sends := map[wireKey][]precedence{}
	last := map[wireKey]stepNo{}
	for _, n := range c.ran {
		if step := c.stepAt(n); step.Kind.Sends() {
			key := outLane(c.owner[n], step).wireKey
			if previous, ok := last[key]; ok && c.owner[previous] != c.owner[n] {
				sends[key] = append(sends[key], precedence{earlier: previous, later: n})
			}
			last[key] = n
		}
	}
	for _, w := range c.realWires {
		if (crowded == nil || w.sent > crowded.sent) && len(order.unproven(sends[w.wireKey])) > 0 {
			crowded = w
		}
	}
	return "", crowded
}

// wildcards is the two latest receives from any rank on one lane that matched different senders.
type wildcards []stepNo

// rivals returns the pairs of steps that must be ordered for every match to be forced.
func (c *programCheck) rivals() (pairs []precedence) {
	steps := slices.Concat(c.ran, c.stuckReceives())
	open := map[lane]wildcards{}
	for _, n := range steps {
		if step := c.stepAt(n); step.Kind.Receives() && step.From == program.Any {
			open[inLane(c.owner[n], step)] = wildcards{}
		}
	}
	lastSend, lastReceive := map[lane]stepNo{}, map[lane]stepNo{}
	follow := func(last map[lane]stepNo, l lane, n stepNo, doubt int32) {
		if previous, ok := last[l]; ok {
			pairs = append(pairs, precedence{previous, n, doubt, doubt == rivalReceives})
		}
		last[l] = n
	}
	// A message that an earlier wildcard passed over must not have been sent until that wildcard was done.
	passedOver := func(send stepNo) {
		for _, wildcard := range open[outLane(c.owner[send], c.stepAt(send)).fromAny()] {
			if c.owner[c.match[wildcard]].rank != c.owner[send].rank {
				pairs = append(pairs, precedence{wildcard, send, rivalSender, false})
				return
			}
		}
	}
	for i, n := range steps {
		step := c.stepAt(n)
		if step.Kind.Sends() && i < len(c.ran) {
			follow(lastSend, outLane(c.owner[n], step), n, rivalSends)
		}
		if !step.Kind.Receives() {
			continue
		}
		l := inLane(c.owner[n], step)
		if open[l.fromAny()] != nil {
			l = l.fromAny()
		}
		if follow(lastReceive, l, n, rivalReceives); c.match[n] == noStep {
			continue
		}
		if passedOver(c.match[n]); step.From == program.Any {
			others := slices.DeleteFunc(open[l], func(w stepNo) bool {
				return c.owner[c.match[w]].rank == c.owner[c.match[n]].rank
			})
			open[l] = append(wildcards{n}, others[:min(1, len(others))]...)
		}
	}
	for _, w := range c.realWires {
		for _, message := range w.queue {
			passedOver(message.sender)
		}
	}
	return pairs
}
