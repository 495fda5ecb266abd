// Package calls checks that what the members pass to their collective calls agrees.
package calls

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Laws returns the laws that [Calls] checks.
func Laws() []spec.Law {
	return []spec.Law{spec.CallSequence, spec.CallCounts, spec.CallTypes, spec.CallOverlap, spec.CallWidth}
}

// Compare checks what each rank passes to its calls, which are taken to be blocking. Every call must have
// its Members. Nothing is allocated for the data, so counts may be of any size.
func Compare(calls map[model.Rank][]model.Arguments) spec.Findings {
	s := callSequence{calls: calls, next: map[model.Rank]int{}, spellings: map[any]*callGroup{}, at: map[model.Rank]*callGroup{}}
	ranks := slices.Sorted(maps.Keys(calls))
	for ready := slices.Clone(ranks); len(ready) > 0; ready = ready[1:] {
		ready = append(ready, s.arrive(ready[0])...)
	}
	for _, rank := range ranks {
		if group := s.at[rank]; group != nil && group.waiting > 0 {
			s.blameAbsent(rank, group)
			group.waiting = 0
		}
	}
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
	calls     map[model.Rank][]model.Arguments
	next      map[model.Rank]int
	at        map[model.Rank]*callGroup
	groups    []*callGroup
	spellings map[any]*callGroup
	findings  spec.Findings
}

type callGroup struct {
	members model.Members
	waiting int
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
		i, s.groups = len(s.groups), append(s.groups, &callGroup{members: members})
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
func (s *callSequence) arrive(rank model.Rank) []model.Rank {
	if s.next[rank] == len(s.calls[rank]) {
		return nil
	}
	members := s.calls[rank][s.next[rank]].Members
	if members == nil || !(model.Group{Members: members}).Has(rank) {
		s.findings.Add(spec.Finding{Law: spec.CallSequence, Kind: "not-a-member", Ranks: []model.Rank{rank},
			Message: fmt.Sprintf("%s is on a group that the rank is not in", s.describe(rank))})
		return nil
	}
	group := s.groupOf(members)
	s.at[rank] = group
	group.waiting++
	if group.waiting < members.Len() {
		return nil
	}
	meeting := callMeeting{findings: &s.findings}
	for member := range (model.Group{Members: members}).Live() {
		meeting.callers = append(meeting.callers, caller{member, s.next[member], s.calls[member][s.next[member]]})
		s.next[member]++
		delete(s.at, member)
	}
	group.waiting = 0
	meeting.check()
	return slices.Collect(model.Group{Members: members}.Live())
}

func (s *callSequence) describe(rank model.Rank) string {
	return caller{rank, s.next[rank], s.calls[rank][s.next[rank]]}.String()
}

func (s *callSequence) blameAbsent(rank model.Rank, group *callGroup) {
	for absent := range (model.Group{Members: group.members}).Live() {
		if s.at[absent] == group {
			continue
		}
		finding := spec.Finding{Law: spec.CallSequence, Kind: "never-called", Ranks: []model.Rank{absent, rank},
			Message: fmt.Sprintf("%s waits for rank %d, which makes %s in all",
				s.describe(rank), absent, words.Count(len(s.calls[absent]), "call"))}
		if s.next[absent] < len(s.calls[absent]) {
			finding.Kind = "other-group"
			finding.Message = fmt.Sprintf("%s waits for %s, which is on another group", s.describe(rank), s.describe(absent))
		}
		s.findings.Add(finding)
		return
	}
}
