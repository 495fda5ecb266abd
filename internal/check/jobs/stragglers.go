package jobs

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// stragglers finds the ranks that others wait for and that wait for nobody. Those that miss the same call are
// one cause. A rank that may be stuck in a disagreement is added to that instead.
func (g *graph) stragglers(disagreements map[*sequence]*cause) (causes []*cause) {
	byMeeting := map[*meeting]*cause{}
	for rank := range logsOf(g.Job) {
		awaiting := g.awaiting(rank)
		if len(awaiting) == 0 {
			continue
		}
		var kind spec.Kind
		var m *meeting
		switch {
		case g.idle(rank):
			if s := g.stoppedByDisagreement(rank); s != nil {
				disagreements[s].nodes = append(disagreements[s].nodes, int(rank))
				continue
			}
			kind = kindAbsent
			m = g.nextCall(rank, awaiting)
		case g.alone(rank):
			kind = kindAlone
			m = g.fronts[rank][0]
		default:
			continue
		}
		c := byMeeting[m]
		if c == nil || c.kind != kind {
			c = &cause{law: spec.JobFinishes, kind: kind, meeting: m}
			byMeeting[m] = c
			causes = append(causes, c)
		}
		c.culprits = append(c.culprits, rank)
		c.nodes = append(c.nodes, int(rank))
		c.suspects = append(c.suspects, g.suspects(rank, awaiting)...)
	}
	return causes
}

// idle reports whether nothing holds a rank up: at most it has asynchronous calls that lack nobody.
func (g *graph) idle(rank model.Rank) bool {
	return len(g.fronts[rank]) == 0 || !g.blocked(rank) && g.atEnd(rank)
}

// alone reports whether the other parties have finished each call that a rank waits in.
func (g *graph) alone(rank model.Rank) bool {
	return g.atEnd(rank) && !slices.ContainsFunc(g.fronts[rank], func(m *meeting) bool {
		return m.left == 0 || len(m.inside) > 1 || !m.proved && len(g.mayLack(m)) > 0
	})
}

// unprovedCalls yields the calls that a rank may still be in, or have failed in, though its log does not show it.
func (g *graph) unprovedCalls(rank model.Rank) iter.Seq[site] {
	return func(yield func(site) bool) {
		log := g.Logs[rank]
		for position, call := range slices.Backward(log.Calls) {
			unproved := call.State == job.Issued && !log.Closed || call.State == job.Retired && position == len(log.Calls)-1
			if unproved && !yield(site{rank, position}) {
				return
			}
		}
	}
}

func (g *graph) stoppedByDisagreement(rank model.Rank) *sequence {
	for at := range g.unprovedCalls(rank) {
		if s, number := g.place(at); s != nil && s.disagreesBy(number) {
			return s
		}
	}
	return nil
}

// suspects lists the ranks without a log that may be why a rank looks like a straggler. They are named beside it,
// so that an innocent rank is not blamed alone; TestSimulatedJobs guards that. There are two ways. The rank may be
// in a call with them whose end its log cannot show, unless another party has got further since that call.
// Or it has done its part of a batch that is held up by them.
func (g *graph) suspects(rank model.Rank, awaiting []*meeting) (suspects []model.Rank) {
	if len(g.unknown) == 0 {
		return nil
	}
	seen := map[*sequence]bool{}
	for at := range g.unprovedCalls(rank) {
		if s, number := g.place(at); s != nil && !seen[s] {
			seen[s] = true
			suspects = append(suspects, g.unseenParties(s, number, len(g.Logs[rank].Calls)-at.position)...)
		}
	}
	if !slices.ContainsFunc(awaiting, func(m *meeting) bool { return !m.sequence.unnumbered }) {
		for _, m := range awaiting {
			for _, part := range g.fronts[m.waiting[0].rank] {
				suspects = append(suspects, part.unknown...)
			}
		}
	}
	return suspects
}

// unseenParties lists the parties of a call that have no log, unless one that has a log holds more than
// some number of calls from that call on.
func (g *graph) unseenParties(s *sequence, number int64, callsSince int) (unseen []model.Rank) {
	for _, member := range s.parties {
		position, logged := member.find(number)
		switch {
		case !known(member.log):
			unseen = append(unseen, member.rank)
		case logged && len(member.log.Calls)-position > callsSince:
			return nil
		}
	}
	if s.open {
		return g.unknown
	}
	return unseen
}

// nextCall picks, of the meetings that wait for a straggler, the one that it most likely should have come to next.
func (g *graph) nextCall(rank model.Rank, awaiting []*meeting) *meeting {
	var lastSequence *sequence
	var lastNumber int64
	if calls := len(g.Logs[rank].Calls); calls > 0 {
		lastSequence, lastNumber = g.place(site{rank, calls - 1})
	}
	usual := g.usualNext(rank)
	// distance is lowest for a call that follows the straggler's last in another's log, then for one that did in
	// its own, then for a collective that lacks few.
	distance := func(m *meeting) int {
		if at := m.waiting[0]; at.position > 0 && lastSequence != nil {
			if s, number := g.place(site{at.rank, at.position - 1}); s == lastSequence && number == lastNumber {
				return len(m.absent) - job.MaxRanks
			}
		}
		if m.sequence == usual {
			return 0
		}
		if m.sequence.paired {
			return job.MaxRanks
		}
		return len(m.absent)
	}
	return slices.MinFunc(awaiting, func(a, b *meeting) int { return distance(a) - distance(b) })
}

// usualNext returns the sequence that a rank went on to when it last made a call like its last, or nil.
func (g *graph) usualNext(rank model.Rank) *sequence {
	calls := g.Logs[rank].Calls
	for position := len(calls) - 2; position >= 0; position-- {
		last, call := calls[len(calls)-1], calls[position]
		if call.Group == last.Group && call.Op == last.Op && call.Stack == last.Stack {
			s, _ := g.place(site{rank, position + 1})
			return s
		}
	}
	return nil
}
