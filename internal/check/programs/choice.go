package programs

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// This file decides whether one run stands for all.
//
// Claim: every run matches each receive with the same send as this run did, if in this run's
// happens-before order
//
//  1. the sends with one envelope are totally ordered;
//  2. each receive that can take such a message is done before the next such receive is ready; and
//  3. a receive from any rank is done before the sending of any message that a later receive takes, or that
//     is left over, from another rank than the one that it matched.
//
// Why: suppose that another run matches differently, and take its first different match. Every step that
// leads to that match has the same causes as in this run, so this run reached those steps too, as steps that
// ran or as receives that are stuck. A receive takes the oldest message of its envelope. So it can match
// differently only if two sends swap places, against 1; if two receives do, against 2; or if it takes from any
// rank and another rank's message is there in time, against 3.
//
// The receives of a gathering (gathering.go) may trade their messages, so 3 is not asked among them.
//
// The plain search of every interleaving in plain_test.go guards the claim, on random programs.

// The conditions above, as the "about" of the query that checks each.
const (
	sendsInOrder int32 = iota
	receivesInOrder
	wildcardBeforeSend
)

// findChoice says how timing could change which send a receive matches, or returns "" if it cannot.
func (c *checker) findChoice(order *happensBefore) string {
	if !c.mayChoose {
		return ""
	}
	unordered := order.unproven(c.matchQueries(c.gatherings()))
	if len(unordered) == 0 {
		return ""
	}
	q := unordered[0]
	earlier, later := c.where(q.earlier), c.where(q.later)
	switch q.about {
	case sendsInOrder:
		return fmt.Sprintf("%s and %s send on one connection with one tag, in either order", earlier, later)
	case receivesInOrder:
		return fmt.Sprintf("%s and %s can each take the same message", earlier, later)
	}
	return fmt.Sprintf("%s receives from any rank, and can match %s or %s", earlier, c.where(c.match[q.earlier]), later)
}

// matchQueries returns the pairs of steps that must be ordered for the three conditions to hold.
func (r *scheduler) matchQueries(gatherings map[stepNo]stepNo) []orderQuery {
	reached := slices.Concat(r.ran, r.stuckReceives())
	m := matchAudit{
		scheduler: r, gatherings: gatherings, beforeGathering: map[stepNo]latestWildcards{},
		lastSend: map[envelope]stepNo{}, lastReceive: map[envelope]stepNo{}, wildcards: map[envelope]latestWildcards{},
	}
	for _, n := range reached {
		if step := r.stepAt(n); step.Kind.Receives() && step.From == program.Any {
			m.wildcards[receiveEnvelope(r.owner[n], step)] = noWildcards
		}
	}
	for i, n := range reached {
		kind := r.stepAt(n).Kind
		if kind.Sends() && i < len(r.ran) {
			m.addSend(n)
		}
		if kind.Receives() {
			m.addReceive(n)
		}
	}
	for _, c := range r.connections {
		for _, leftover := range c.queue {
			m.orderAfterWildcard(leftover.sender)
		}
	}
	return m.queries
}

// matchAudit goes through a run in order. Happens-before is transitive, so each step need only be ordered
// after the latest of its rivals.
type matchAudit struct {
	*scheduler
	queries               []orderQuery
	lastSend, lastReceive map[envelope]stepNo
	// wildcards has an entry for each envelope from any rank that some receive uses.
	wildcards map[envelope]latestWildcards
	// gatherings maps a receive to the first of its gathering, and beforeGathering that to the wildcards before it.
	gatherings      map[stepNo]stepNo
	beforeGathering map[stepNo]latestWildcards
}

// latestWildcards is the latest receive from any rank, and then the latest that matched another rank than
// that one did. Whichever rank a message is from, the latest wildcard to pass it over is one of these.
type latestWildcards [2]stepNo

var noWildcards = latestWildcards{noStep, noStep}

func (m *matchAudit) addSend(n stepNo) {
	e := sendEnvelope(m.owner[n], m.stepAt(n))
	if previous, ok := m.lastSend[e]; ok {
		m.queries = append(m.queries, orderQuery{earlier: previous, later: n, about: sendsInOrder})
	}
	m.lastSend[e] = n
}

func (m *matchAudit) addReceive(n stepNo) {
	step := m.stepAt(n)
	e := receiveEnvelope(m.owner[n], step)
	if _, shared := m.wildcards[e.fromAny()]; shared {
		e = e.fromAny() // a wildcard is the rival of the receives from every rank
	}
	if previous, ok := m.lastReceive[e]; ok {
		m.queries = append(m.queries, orderQuery{earlier: previous, later: n, about: receivesInOrder, beforeReady: true})
	}
	m.lastReceive[e] = n

	if m.match[n] == noStep {
		return
	}
	if first, gathers := m.gatherings[n]; gathers {
		if n == first {
			m.beforeGathering[first] = m.wildcards[e]
		}
		m.orderAfter(m.beforeGathering[first], m.match[n])
	} else {
		m.orderAfterWildcard(m.match[n])
	}
	if step.From == program.Any {
		latest := m.wildcards[e]
		if latest[0] != noStep && m.matchedRank(latest[0]) != m.matchedRank(n) {
			latest[1] = latest[0]
		}
		latest[0] = n
		m.wildcards[e] = latest
	}
}

// orderAfterWildcard demands that a send come after the latest wildcard that took another rank's message.
func (m *matchAudit) orderAfterWildcard(send stepNo) {
	if latest, ok := m.wildcards[sendEnvelope(m.owner[send], m.stepAt(send)).fromAny()]; ok {
		m.orderAfter(latest, send)
	}
}

func (m *matchAudit) orderAfter(latest latestWildcards, send stepNo) {
	for _, wildcard := range latest {
		if wildcard != noStep && m.matchedRank(wildcard) != m.owner[send].rank {
			m.queries = append(m.queries, orderQuery{earlier: wildcard, later: send, about: wildcardBeforeSend})
			return
		}
	}
}

func (m *matchAudit) matchedRank(receive stepNo) model.Index { return m.owner[m.match[receive]].rank }

// findContention returns the busiest connection on which two threads send in either order, or nil. Their tags
// fix the matches, but timing decides which of them gets the last room.
func (c *checker) findContention(order *happensBefore) *connection {
	if !c.mayChoose {
		return nil
	}
	handovers := map[endpoints][]orderQuery{}
	lastSend := map[endpoints]stepNo{}
	for _, n := range c.ran {
		step := c.stepAt(n)
		if !step.Kind.Sends() {
			continue
		}
		ends := sendEnvelope(c.owner[n], step).endpoints
		if previous, ok := lastSend[ends]; ok && c.owner[previous] != c.owner[n] {
			handovers[ends] = append(handovers[ends], orderQuery{earlier: previous, later: n})
		}
		lastSend[ends] = n
	}
	var busiest *connection
	for _, candidate := range c.connections {
		busier := busiest == nil || candidate.sent > busiest.sent
		if busier && len(order.unproven(handovers[candidate.endpoints])) > 0 {
			busiest = candidate
		}
	}
	return busiest
}
