package jobs

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// The kinds of cause of a hang. A disagreement has the kind of its aspect.
const (
	kindAbsent  spec.Kind = "absent"  // others wait for a rank that waits for nobody
	kindAlone   spec.Kind = "alone"   // others wait for a rank that is alone in a call
	kindCycle   spec.Kind = "cycle"   // ranks wait for one another
	kindNoLog   spec.Kind = "no-log"  // the waits end at a rank without a log
	kindStalled spec.Kind = "stalled" // everybody has come to a call that does not finish
)

// A cause is one reason why a job is wrong.
type cause struct {
	law      spec.Law
	kind     spec.Kind
	culprits []model.Rank
	// nodes are where the waits for this cause end.
	nodes []int
	// sequence is set for a disagreement, and meeting for every other cause.
	sequence *sequence
	meeting  *meeting
	// suspects are ranks without a log that may be the true cause.
	suspects []model.Rank
	// cycle holds the meetings of a cycle. Undecided is true if none of its ranks stands out.
	cycle     []*meeting
	undecided bool
}

// causes lists the causes, those that are surest of their culprits first.
func (g *graph) causes() []*cause {
	disagreements := g.disagreements()
	var causes []*cause
	for _, s := range g.sequences {
		if c := disagreements[s]; c != nil {
			causes = append(causes, c)
		}
	}
	causes = append(causes, g.stragglers(disagreements)...)
	causes = append(causes, g.cycles()...)
	causes = append(causes, g.stalls(causes)...)
	for _, c := range causes {
		slices.Sort(c.culprits)
		c.culprits = slices.Compact(c.culprits)
		slices.Sort(c.suspects)
		c.suspects = slices.Compact(c.suspects)
	}
	return causes
}

func (g *graph) disagreements() map[*sequence]*cause {
	causes := map[*sequence]*cause{}
	for _, s := range g.sequences {
		if d := s.disagreement; d != nil {
			causes[s] = &cause{law: spec.JobSameCall, kind: d.aspect.kind, culprits: d.outsiders, sequence: s}
		}
	}
	for _, m := range g.meetings {
		if m.afterDisagreement() {
			causes[m.sequence].nodes = append(causes[m.sequence].nodes, m.node)
		}
	}
	return causes
}

// mayLack lists the ranks without a log that a meeting may be waiting for.
func (g *graph) mayLack(m *meeting) []model.Rank {
	if m.sequence.open {
		return g.unknown
	}
	return m.unknown
}

// stalls finds the calls that lack no known rank. A rank without a log is blamed only if nobody else is.
func (g *graph) stalls(others []*cause) []*cause {
	blamed := map[model.Rank]bool{}
	for _, c := range others {
		for _, rank := range c.culprits {
			blamed[rank] = true
		}
	}
	var noLog, stalled []*cause
	bySuspects := map[string]*cause{}
	for _, m := range g.meetings {
		if !slices.ContainsFunc(m.waiting, func(at site) bool { return !blamed[at.rank] && g.endsAt(at.rank, m) }) {
			continue
		}
		suspects := g.mayLack(m)
		if len(suspects) == 0 {
			stalled = append(stalled, &cause{law: spec.JobFinishes, kind: kindStalled, meeting: m, nodes: []int{m.node}})
			continue
		}
		key := fmt.Sprint(m.sequence.open, m.unknown)
		c := bySuspects[key]
		if c == nil {
			c = &cause{law: spec.JobFinishes, kind: kindNoLog, meeting: m, suspects: slices.Clone(suspects)}
			bySuspects[key] = c
			noLog = append(noLog, c)
		}
		c.nodes = append(c.nodes, m.node)
	}
	for _, c := range noLog {
		if len(blamed) == 0 {
			c.culprits = c.suspects
		}
	}
	slices.SortStableFunc(noLog, func(a, b *cause) int { return len(a.suspects) - len(b.suspects) })
	return append(noLog, stalled...)
}

// endsAt reports whether a rank's wait ends at one of its meetings. In a batch, a part that may lack somebody
// explains those that do not.
func (g *graph) endsAt(rank model.Rank, m *meeting) bool {
	return g.atEnd(rank) && (len(m.unknown) > 0 ||
		!slices.ContainsFunc(g.fronts[rank], func(part *meeting) bool { return len(part.unknown) > 0 }))
}
