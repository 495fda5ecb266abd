package jobs

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/waits"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// cycles finds the ranks that wait for one another, and blames those that stand out.
func (g *graph) cycles() (causes []*cause) {
	for _, nodes := range waits.Tangles(len(g.waitsFor), func(node int) []int { return g.waitsFor[node] }) {
		slices.Sort(nodes)
		c := &cause{law: spec.JobFinishes, kind: kindCycle, nodes: nodes}
		for _, node := range nodes {
			if m := g.meetingAt(node); m != nil {
				c.cycle = append(c.cycle, m)
			} else {
				c.culprits = append(c.culprits, model.Rank(node))
			}
		}
		if g.leadsOut(nodes) && slices.ContainsFunc(c.culprits, g.mayNotBlock) {
			continue
		}
		c.meeting = g.nearlyComplete(c.cycle)
		if c.meeting == nil {
			c.undecided = true
			c.meeting = c.cycle[0]
		} else {
			c.culprits = slices.DeleteFunc(slices.Clone(c.meeting.absent), func(rank model.Rank) bool { return !has(nodes, int(rank)) })
		}
		causes = append(causes, c)
	}
	return causes
}

func has(sorted []int, node int) bool {
	_, found := slices.BinarySearch(sorted, node)
	return found
}

// leadsOut reports whether a tangle also waits for a rank outside it, and so for another cause.
func (g *graph) leadsOut(tangle []int) bool {
	return slices.ContainsFunc(tangle, func(node int) bool {
		return slices.ContainsFunc(g.waitsFor[node], func(next int) bool { return g.meetingAt(next) == nil && !has(tangle, next) })
	})
}

// mayNotBlock reports whether there is reason to doubt that a rank's oldest unfinished call holds up its later ones.
// A cycle through such a rank is not believed where another cause explains the same waits.
func (g *graph) mayNotBlock(rank model.Rank) bool {
	return !g.blocked(rank) || slices.ContainsFunc(g.Logs[rank].Calls[g.blockedAt[rank]:],
		func(call job.Call) bool { return call.State != job.Unfinished })
}

// nearlyComplete returns the call of a cycle that more than half of its group has reached and that lacks fewest.
// It returns nil if there is none, in a tie, and if the ranks without a log could change the answer.
func (g *graph) nearlyComplete(cycle []*meeting) *meeting {
	var candidates []*meeting
	for _, m := range cycle {
		if len(m.inside)+m.left+len(g.mayLack(m)) > len(m.absent) {
			candidates = append(candidates, m)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	best := slices.MinFunc(candidates, func(a, b *meeting) int { return len(a.absent) - len(b.absent) })
	lacksAtMost := len(best.absent) + len(g.mayLack(best))
	if len(best.inside)+best.left <= lacksAtMost {
		return nil
	}
	for _, m := range candidates {
		if len(m.absent) <= lacksAtMost && !slices.Equal(m.absent, best.absent) {
			return nil
		}
	}
	return best
}
