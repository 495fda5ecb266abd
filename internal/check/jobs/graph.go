package jobs

import (
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/waits"
	"github.com/tilecheck/tilecheck/model"
)

// A meeting is one call of a sequence in which some rank waits, and where each party stands.
type meeting struct {
	sequence *sequence
	number   int64
	node     int
	// waiting has the calls of the ranks that wait here.
	waiting []site
	// absent lists the parties that have not made the call, or have it queued.
	absent []model.Rank
	// unknown lists the parties whose logs do not show whether they came.
	unknown []model.Rank
	// inside lists the parties that have reached the call and not finished it, and left counts those that have finished.
	inside []model.Rank
	left   int
	// proved is true if some log shows that the call succeeded there.
	proved bool
}

// afterDisagreement reports whether the parties differ on this call or an earlier one. A wait ends there.
func (m *meeting) afterDisagreement() bool { return m.sequence.disagreesBy(m.number) }

func (s *sequence) disagreesBy(number int64) bool {
	return s.disagreement != nil && s.disagreement.number <= number
}

// graph is who waits for whom. Its first nodes are the ranks and the rest are meetings. A rank waits for
// a meeting and a meeting for its absent parties, so that the edges grow with the ranks and not with their square.
type graph struct {
	*progress
	meetings []*meeting
	// fronts has the meetings that each rank waits in.
	fronts              [][]*meeting
	waitsFor, awaitedBy [][]int
}

func newGraph(p *progress) *graph {
	g := &graph{progress: p, fronts: make([][]*meeting, len(p.Logs)), waitsFor: make([][]int, len(p.Logs))}
	type callKey struct {
		sequence *sequence
		number   int64
	}
	byCall := map[callKey]*meeting{}
	for rank := range logsOf(p.Job) {
		for _, at := range p.front(rank) {
			s, number := p.place(at)
			m := byCall[callKey{s, number}]
			if m == nil {
				m = g.addMeeting(s, number)
				byCall[callKey{s, number}] = m
			}
			m.waiting = append(m.waiting, at)
			g.fronts[rank] = append(g.fronts[rank], m)
			g.waitsFor[rank] = append(g.waitsFor[rank], m.node)
		}
	}
	g.followBatches()
	g.awaitedBy = make([][]int, len(g.waitsFor))
	for node, awaited := range g.waitsFor {
		for _, other := range awaited {
			g.awaitedBy[other] = append(g.awaitedBy[other], node)
		}
	}
	return g
}

func (g *graph) addMeeting(s *sequence, number int64) *meeting {
	m := &meeting{sequence: s, number: number, node: len(g.waitsFor)}
	for _, member := range s.parties {
		position, logged := member.find(number)
		at := site{member.rank, position}
		reached := logged && position < g.reach[at.rank]
		switch {
		case logged && !g.unfinished(at) && (reached || g.call(at).State != job.Issued):
			m.left++
			m.proved = m.proved || g.call(at).State == job.Finished
		case !logged && member.last() >= number:
			m.left++
		case !known(member.log):
			m.unknown = append(m.unknown, member.rank)
		case reached:
			m.inside = append(m.inside, member.rank)
		default:
			m.absent = append(m.absent, member.rank)
		}
	}
	var awaited []int
	if !m.afterDisagreement() {
		for _, rank := range m.absent {
			awaited = append(awaited, int(rank))
		}
	}
	g.meetings = append(g.meetings, m)
	g.waitsFor = append(g.waitsFor, awaited)
	return m
}

// lacksNobody reports whether every known party has come to a meeting, and agrees on it.
func (m *meeting) lacksNobody() bool { return len(m.absent) == 0 && !m.afterDisagreement() }

// stalled reports whether a rank waits, but for no known rank.
func (g *graph) stalled(rank model.Rank) bool {
	return len(g.fronts[rank]) > 0 && !slices.ContainsFunc(g.fronts[rank], func(m *meeting) bool { return !m.lacksNobody() })
}

// followBatches explains a send or a receive that both ends have reached by what else the other end's batch waits
// for. A batch has one state, so its parts look unfinished until the last has finished.
func (g *graph) followBatches() {
	stalled := make([]bool, len(g.fronts))
	for rank := range stalled {
		stalled[rank] = g.stalled(model.Rank(rank))
	}
	for _, m := range g.meetings {
		if !m.sequence.paired || !m.lacksNobody() || len(m.inside) != 2 {
			continue
		}
		for end, rank := range m.inside {
			if other := m.inside[1-end]; stalled[rank] && !stalled[other] {
				g.waitsFor[rank] = append(g.waitsFor[rank], int(other))
			}
		}
	}
}

// atEnd reports whether a rank is stalled, and no other end's batch explains it.
func (g *graph) atEnd(rank model.Rank) bool {
	return g.stalled(rank) && len(g.waitsFor[rank]) == len(g.fronts[rank])
}

// meetingAt returns nil for the node of a rank.
func (g *graph) meetingAt(node int) *meeting {
	if node < len(g.Logs) {
		return nil
	}
	return g.meetings[node-len(g.Logs)]
}

// awaiting lists the meetings that wait for a rank.
func (g *graph) awaiting(rank model.Rank) (meetings []*meeting) {
	for _, node := range g.awaitedBy[rank] {
		if m := g.meetingAt(node); m != nil {
			meetings = append(meetings, m)
		}
	}
	return meetings
}

// behind lists the ranks that wait because of a cause, apart from its culprits.
func (g *graph) behind(c *cause) (ranks []model.Rank) {
	reached := waits.Reach(g.awaitedBy, c.nodes)
	for _, culprit := range c.culprits {
		delete(reached, int(culprit))
	}
	for _, node := range slices.Sorted(maps.Keys(reached)) {
		if g.meetingAt(node) == nil && len(g.fronts[node]) > 0 {
			ranks = append(ranks, model.Rank(node))
		}
	}
	return ranks
}
