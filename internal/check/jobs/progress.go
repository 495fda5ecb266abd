package jobs

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/model"
)

// progress is how far each rank has come.
type progress struct {
	*job.Job
	sequences []*sequence
	// partyOf has the party of each call of each rank, or nil.
	partyOf [][]*party
	// reach is, for each rank, how many of its calls it has reached. The rest are queued behind an unfinished one.
	reach []int
	// blockedAt is the position of each rank's oldest unfinished call that is not asynchronous, or its count of calls.
	blockedAt []int
	// unknown lists the ranks whose log is missing or damaged.
	unknown []model.Rank
}

func newProgress(j *job.Job) *progress {
	p := &progress{Job: j, reach: make([]int, len(j.Logs)), blockedAt: make([]int, len(j.Logs))}
	p.sequences, p.partyOf = sequencesOf(j)
	for _, s := range p.sequences {
		s.disagreement = s.earliestDisagreement()
		s.madeByAll = never
		for _, member := range s.parties {
			// A partial log that has nothing of a sequence does not show that the rank never made its calls.
			if last := member.last(); known(member.log) && !s.unnumbered && (last >= 0 || !member.log.Partial) {
				s.madeByAll = min(s.madeByAll, last)
			}
		}
		s.reachedByAll = s.madeByAll
	}
	var oldest []site
	for rank, log := range j.Logs {
		if log != nil {
			p.reach[rank] = len(log.Calls)
			p.blockedAt[rank] = len(log.Calls)
		}
		if !known(log) {
			p.unknown = append(p.unknown, model.Rank(rank))
			continue
		}
		for position, call := range log.Calls {
			if at := (site{model.Rank(rank), position}); !call.Async && p.unfinished(at) {
				oldest = append(oldest, at)
				break
			}
		}
	}
	p.block(oldest)
	return p
}

func (p *progress) call(at site) *job.Call { return &p.Logs[at.rank].Calls[at.position] }

// place returns a call's sequence and its number there. The sequence is nil if the call is matched with no other.
func (p *progress) place(at site) (*sequence, int64) {
	member := p.partyOf[at.rank][at.position]
	switch {
	case member == nil:
		return nil, 0
	case !member.sequence.paired:
		return member.sequence, p.call(at).Number
	}
	nth, _ := slices.BinarySearch(member.calls, int32(at.position))
	return member.sequence, member.number(nth)
}

// unfinished reports whether the logs show that a call has not finished. Where a log cannot show success,
// they show it of a call that some party has not come to.
func (p *progress) unfinished(at site) bool {
	state := p.call(at).State
	if state == job.Finished || state == job.Unfinished {
		return state == job.Unfinished
	}
	s, number := p.place(at)
	switch {
	case s == nil:
		return false
	case state == job.Retired:
		return number > s.madeByAll
	}
	return number > s.reachedByAll
}

// block stops ranks at some unfinished calls. What they have queued behind those cannot finish at the other parties
// either, so a party whose log does not show ends stops there in turn. Only a call that is surely unfinished starts
// such a chain: the order of calls alone proves nothing, since a log does not show which were launched together.
func (p *progress) block(calls []site) {
	for ; len(calls) > 0; calls = calls[1:] {
		at := calls[0]
		if at.position >= p.blockedAt[at.rank] {
			continue
		}
		p.blockedAt[at.rank] = at.position
		reach := at.position + 1
		for reach < p.reach[at.rank] && p.call(site{at.rank, reach}).Batched {
			reach++
		}
		for position := reach; position < p.reach[at.rank]; position++ {
			if s, number := p.place(site{at.rank, position}); s != nil && number <= s.reachedByAll {
				calls = append(calls, s.stopAt(number)...)
			}
		}
		p.reach[at.rank] = reach
	}
}

// stopAt records that some party cannot reach a call, and returns the calls that this newly shows to block.
func (s *sequence) stopAt(number int64) (blocking []site) {
	for _, member := range s.parties {
		for nth := member.from(number); nth < len(member.calls) && member.number(nth) <= s.reachedByAll; nth++ {
			position := int(member.calls[nth])
			if call := member.log.Calls[position]; call.State == job.Issued && !call.Async && known(member.log) {
				blocking = append(blocking, site{member.rank, position})
				break
			}
		}
	}
	s.reachedByAll = number - 1
	return blocking
}

// front returns the calls in which a rank waits: its oldest unfinished call, with the rest of its batch.
// A rank that no call blocks waits in its unfinished asynchronous calls.
func (p *progress) front(rank model.Rank) (calls []site) {
	if !known(p.Logs[rank]) {
		return nil
	}
	first := 0
	if p.blocked(rank) {
		first = p.blockedAt[rank]
	}
	for position := first; position < p.reach[rank]; position++ {
		if at := (site{rank, position}); p.unfinished(at) {
			calls = append(calls, at)
		}
	}
	return calls
}

func (p *progress) blocked(rank model.Rank) bool { return p.blockedAt[rank] < len(p.Logs[rank].Calls) }
