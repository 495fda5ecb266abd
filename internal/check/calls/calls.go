// Package calls checks that what the members pass to their collective calls agrees.
package calls

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Laws returns the laws that [Compare] checks.
func Laws() []spec.Law {
	return []spec.Law{spec.CallSequence, spec.CallCounts, spec.CallTypes, spec.CallOverlap, spec.CallWidth}
}

// Compare checks what each rank passes to its calls, which block unless they say otherwise. Every call must have
// its Members. Nothing is allocated for the data, so counts may be of any size.
func Compare(calls map[model.Rank][]model.Arguments) spec.Findings {
	s := callSequence{calls: calls, next: map[model.Rank]int{}, spellings: map[any]*callGroup{},
		queues: map[queueKey]*queue{}, made: map[model.Rank][]*pendingCall{}}
	ranks := slices.Sorted(maps.Keys(calls))
	for ready := slices.Clone(ranks); len(ready) > 0; ready = ready[1:] {
		ready = append(ready, s.arrive(ready[0])...)
	}
	s.blameHangs(ranks)
	if len(s.findings.Against(spec.CallSequence)) > 0 {
		unjudged := slices.DeleteFunc(Laws(), func(law spec.Law) bool { return len(s.findings.Against(law)) > 0 })
		if len(unjudged) > 0 {
			s.findings.Add(spec.Finding{Law: unjudged[0], Breaks: unjudged[1:], Kind: "not-judged", Unsure: true,
				Message: "not judged, since the members are not in the same call"})
		}
	}
	return s.findings
}

// callSequence lets each call go ahead once all its members have come to it.
type callSequence struct {
	calls map[model.Rank][]model.Arguments
	next  map[model.Rank]int
	// made has, for each call that a rank has come to, where it meets the others.
	made      map[model.Rank][]*pendingCall
	queues    map[queueKey]*queue
	groups    []*callGroup
	spellings map[any]*callGroup
	findings  spec.Findings
}

// callGroup is some members in some order, however they are spelt.
type callGroup struct{ members model.Members }

// queueKey names calls that meet in the order in which they are made: the collectives of a group, or the sends
// from one member to another and their receives.
type queueKey struct {
	group    *callGroup
	name     string
	paired   bool
	from, to model.Rank
}

type queue struct {
	calls []*pendingCall
	// taken counts the calls that each seat has made. A seat is a member's index, or 0 to send and 1 to receive.
	taken map[model.Index]int
}

// pendingCall is one call, and those that have come to it.
type pendingCall struct {
	queueKey
	// number counts the calls of its queue, from 1.
	number int
	// callers is by seat. It is nil once all have come.
	callers map[model.Index]caller
}

func (c *pendingCall) seats() int {
	if c.paired {
		return 2
	}
	return c.group.members.Len()
}

// groupOf returns the same group for the same members in the same order, however they are spelt.
func (s *callSequence) groupOf(members model.Members) *callGroup {
	spelling := spellingOf(members)
	if group := s.spellings[spelling]; group != nil {
		return group
	}
	i := slices.IndexFunc(s.groups, func(group *callGroup) bool {
		same := group.members.Len() == members.Len()
		// A group with more members than there are callers never meets, so the rest need not be compared.
		for i := model.Index(0); same && int(i) < min(members.Len(), len(s.calls)); i++ {
			same = group.members.RankAt(i) == members.RankAt(i)
		}
		return same
	})
	if i < 0 {
		i = len(s.groups)
		s.groups = append(s.groups, &callGroup{members: members})
	}
	if spelling != nil {
		s.spellings[spelling] = s.groups[i]
	}
	return s.groups[i]
}

// spellingOf returns a map key that only equal members have, or nil if their type gives none.
func spellingOf(members model.Members) any {
	if tile, ok := members.(model.Tile); ok {
		return tile.String()
	}
	if reflect.ValueOf(members).Comparable() {
		return members
	}
	return nil
}

// arrive brings a rank to its next call, and returns the ranks that can then go on.
func (s *callSequence) arrive(rank model.Rank) (ready []model.Rank) {
	if s.next[rank] == len(s.calls[rank]) {
		return nil
	}
	c := caller{rank, s.next[rank], s.calls[rank][s.next[rank]]}
	if !s.isMember(c) {
		return nil
	}
	call := s.join(c)
	if c.NonBlocking {
		s.next[rank]++
		ready = append(ready, rank)
	}
	if len(call.callers) < call.seats() {
		return ready
	}
	meeting := callMeeting{findings: &s.findings}
	for seat := range model.Index(call.seats()) {
		member := call.callers[seat]
		meeting.callers = append(meeting.callers, member)
		if !member.NonBlocking {
			s.next[member.rank]++
			ready = append(ready, member.rank)
		}
	}
	call.callers = nil
	meeting.check()
	return ready
}

func isPaired(op model.Op) bool { return op == model.OpSend || op == model.OpReceive }

// isMember reports whether a caller and its peer are in the group, and blames it if not.
func (s *callSequence) isMember(c caller) bool {
	finding := spec.Finding{Law: spec.CallSequence, Kind: "not-a-member", Ranks: []model.Rank{c.rank}}
	switch group := (model.Group{Members: c.Members}); {
	case c.Members == nil || !group.Has(c.rank):
		finding.Message = fmt.Sprintf("%v is on a group that the rank is not in", c)
	case isPaired(c.Op) && !group.Has(c.Peer):
		finding.Message = fmt.Sprintf("%v has the peer %d, which is not a member", c, c.Peer)
	default:
		return true
	}
	s.findings.Add(finding)
	return false
}

// join seats a caller in the first call of its queue that it has not made.
func (s *callSequence) join(c caller) *pendingCall {
	key := queueKey{group: s.groupOf(c.Members), name: c.Group, paired: isPaired(c.Op)}
	seat, _ := c.Members.IndexOf(c.rank)
	switch c.Op {
	case model.OpSend:
		seat = 0
		key.from, key.to = c.rank, c.Peer
	case model.OpReceive:
		seat = 1
		key.from, key.to = c.Peer, c.rank
	}
	q := s.queues[key]
	if q == nil {
		q = &queue{taken: map[model.Index]int{}}
		s.queues[key] = q
	}
	if q.taken[seat] == len(q.calls) {
		q.calls = append(q.calls, &pendingCall{queueKey: key, number: len(q.calls) + 1, callers: map[model.Index]caller{}})
	}
	call := q.calls[q.taken[seat]]
	q.taken[seat]++
	call.callers[seat] = c
	s.made[c.rank] = append(s.made[c.rank], call)
	return call
}
