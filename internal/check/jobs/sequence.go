package jobs

import (
	"iter"
	"math"
	"sort"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/model"
)

// never is above the number of every call.
const never = math.MaxInt64

// A sequence is calls that are matched with one another by number: the collectives of a group, or the sends from
// one member to another and their receives.
type sequence struct {
	group job.GroupID
	// parties has the group's members, or else the sender and then the receiver.
	parties []*party
	paired  bool
	// unnumbered is true of sends and receives that cannot be counted from the first. Those that have not finished
	// are matched in order, which is a guess: one end may have finished a call that the other has not.
	unnumbered bool
	// open is true if some party may be missing from parties.
	open bool

	// madeByAll is the highest number that no party is known to lack.
	madeByAll int64
	// reachedByAll is the highest number that, besides, no party has queued behind an unfinished call.
	reachedByAll int64
	// disagreement is the earliest one, or nil.
	disagreement *disagreement
}

// A party is one rank's share of a sequence.
type party struct {
	rank model.Rank
	// log is nil if the rank left none.
	log      *job.Log
	sequence *sequence
	// calls holds positions in the log.
	calls []int32
}

// known reports whether the log shows where the rank was at the end.
func known(log *job.Log) bool { return log != nil && log.Damage == "" }

// number returns the number of the party's nth call, from 0.
func (p *party) number(nth int) int64 {
	if p.sequence.paired {
		return int64(nth) + 1
	}
	return p.log.Calls[p.calls[nth]].Number
}

// from returns how many of the party's calls have a lower number.
func (p *party) from(number int64) int {
	return sort.Search(len(p.calls), func(nth int) bool { return p.number(nth) >= number })
}

// find returns where the log has the call with a number.
func (p *party) find(number int64) (position int, ok bool) {
	nth := p.from(number)
	if nth == len(p.calls) || p.number(nth) != number {
		return 0, false
	}
	return int(p.calls[nth]), true
}

// last returns the highest number that the party has made, or -1.
func (p *party) last() int64 {
	last := int64(-1)
	if len(p.calls) > 0 {
		last = p.number(len(p.calls) - 1)
	}
	if p.log != nil && !p.sequence.paired {
		if passed, ok := p.log.Passed[p.sequence.group]; ok {
			last = max(last, passed)
		}
	}
	return last
}

// pairKey tells apart the sequences of sends and receives.
type pairKey struct {
	group    job.GroupID
	from, to model.Rank
	tag      int64
}

// inbox is a rank as a receiver in a group.
type inbox struct {
	group job.GroupID
	rank  model.Rank
}

// sequencer deals the calls of a job into sequences.
type sequencer struct {
	*job.Job
	sequences []*sequence
	// members has each rank's party in the collectives of each of its groups.
	members []map[job.GroupID]*party
	pairs   map[pairKey]*sequence
	// fromAnyone holds the inboxes with a receive that names no peer, which may have taken any send.
	fromAnyone map[inbox]bool
}

// sequencesOf returns the sequences of a job, and the party of each call of each rank.
// A call that can be matched with no other has none.
func sequencesOf(j *job.Job) (sequences []*sequence, partyOf [][]*party) {
	s := sequencer{Job: j, pairs: map[pairKey]*sequence{}, fromAnyone: map[inbox]bool{}}
	s.members = make([]map[job.GroupID]*party, len(j.Logs))
	for id, group := range j.Groups {
		for _, p := range s.add(&sequence{group: job.GroupID(id), open: group.Open}, group.Members...).parties {
			if s.members[p.rank] == nil {
				s.members[p.rank] = map[job.GroupID]*party{}
			}
			s.members[p.rank][job.GroupID(id)] = p
		}
	}
	for rank, log := range logsOf(j) {
		for _, call := range log.Calls {
			if call.Op == job.Receive && call.Peer == job.NoRank {
				s.fromAnyone[inbox{call.Group, rank}] = true
			}
		}
	}
	partyOf = make([][]*party, len(j.Logs))
	for rank, log := range logsOf(j) {
		partyOf[rank] = make([]*party, len(log.Calls))
		for position, call := range log.Calls {
			p := s.partyOf(rank, call)
			if !p.sequence.unnumbered || call.State == job.Unfinished {
				p.calls = append(p.calls, int32(position))
				partyOf[rank][position] = p
			}
		}
	}
	return s.sequences, partyOf
}

func (s *sequencer) add(seq *sequence, ranks ...model.Rank) *sequence {
	for _, rank := range ranks {
		seq.parties = append(seq.parties, &party{rank: rank, log: s.Logs[rank], sequence: seq})
	}
	s.sequences = append(s.sequences, seq)
	return seq
}

func (s *sequencer) partyOf(rank model.Rank, call job.Call) *party {
	if !call.Op.PointToPoint() {
		return s.members[rank][call.Group]
	}
	key := pairKey{group: call.Group, from: rank, to: call.Peer, tag: call.Tag}
	if call.Op == job.Receive {
		key.from, key.to = key.to, key.from
	}
	seq := s.pairs[key]
	if seq == nil {
		seq = &sequence{group: call.Group, paired: true}
		if call.Peer == job.NoRank {
			seq.open = true
			s.add(seq, rank)
		} else {
			s.add(seq, key.from, key.to)
		}
		seq.unnumbered = seq.open || s.fromAnyone[inbox{call.Group, key.to}]
		for _, p := range seq.parties {
			seq.unnumbered = seq.unnumbered || p.log != nil && p.log.Partial
		}
		s.pairs[key] = seq
	}
	if call.Op == job.Send {
		return seq.parties[0]
	}
	return seq.parties[len(seq.parties)-1]
}

// logsOf yields the logs that a job has, by rank.
func logsOf(j *job.Job) iter.Seq2[model.Rank, *job.Log] {
	return func(yield func(model.Rank, *job.Log) bool) {
		for rank, log := range j.Logs {
			if log != nil && !yield(model.Rank(rank), log) {
				return
			}
		}
	}
}
