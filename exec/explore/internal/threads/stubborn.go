package threads

import (
	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// stubbornSet is a set of threads that the others can neither disturb nor set going: each move of a
// member commutes with all that the others can do, and a member that is stuck stays so until a
// member moves. Every run can then be reordered to start with a member's move.
type stubbornSet struct {
	members []threadID
	// A thread is a member when its epoch is the present one, which saves clearing the set.
	epochs []int
	epoch  int
}

// seedsTried is how many threads are tried as the start of a set, when none gives a set of one move.
const seedsTried = 16

// Enough implements [search.System].
func (s *System) Enough(moves []search.Move) []search.Move {
	first, tried := len(moves), 0
	for t := range s.runnable {
		if s.OneRun || s.foldsInAnyOrder(t) {
			return append(moves[:first], search.Move{Actor: int32(t), Choice: s.offers(s.present(t))[0]})
		}
		best := len(moves)
		if moves = s.stubbornMoves(moves, t); tried > 0 && len(moves)-best < best-first {
			moves = append(moves[:first], moves[best:]...)
		} else if tried > 0 {
			moves = moves[:best]
		}
		if tried++; tried == seedsTried || isPlain(moves[first:]) {
			break
		}
	}
	if tried == 0 {
		return s.Moves(moves)
	}
	return moves
}

// isPlain reports whether all the moves but one are faults, which no other set can better by much.
func isPlain(moves []search.Move) bool {
	for _, move := range moves[1:] {
		if move.Fault == search.NoFault {
			return false
		}
	}
	return true
}

// stubbornMoves appends the moves of the least stubborn set that has a thread.
func (s *System) stubbornMoves(moves []search.Move, seed threadID) []search.Move {
	s.startSet(seed)
	for i := 0; i < len(s.stubborn.members); i++ {
		if t := s.stubborn.members[i]; s.canMove(t) {
			s.includeRivals(s.present(t))
			moves = s.threadMoves(moves, t)
		} else {
			s.includeHelpers(s.present(t))
		}
	}
	// A rank's crash is listed once, by its first thread that can move.
	for i := 0; i < len(s.stubborn.members) && s.faults.Left(search.Crash); i++ {
		if t := s.stubborn.members[i]; t == s.firstThatCanMove(s.threads[t].rank) {
			moves = s.crashing(moves, s.threads[t].rank)
		}
	}
	return moves
}

func (s *System) firstThatCanMove(rank model.Index) threadID {
	for t := range s.threadsOf(rank) {
		if s.canMove(t) {
			return t
		}
	}
	return -1
}

func (s *System) startSet(seed threadID) {
	s.stubborn.members = s.stubborn.members[:0]
	s.stubborn.epoch++
	s.include(seed)
}

// include leaves out a thread that has finished or crashed, unless a rendezvous still runs through it.
func (s *System) include(t threadID) {
	gone := s.present(t) == nil || s.isDead(s.threads[t].rank) && !s.isStalled(t)
	if set := &s.stubborn; set.epochs[t] != set.epoch && !gone {
		set.epochs[t], set.members = set.epoch, append(set.members, t)
	}
}

// includeUsers includes the threads that have yet to make their last use of something.
func (s *System) includeUsers(uses []use) {
	for _, u := range uses {
		if s.at(u.thread) <= u.last {
			s.include(u.thread)
		}
	}
}

func (s *System) includeRanks(ranks ...model.Index) {
	for _, rank := range ranks {
		for t := range s.threadsOf(rank) {
			s.include(t)
		}
	}
}

// includeRivals includes every thread with a step to come that might not commute with a step that can run.
func (s *System) includeRivals(st *step) {
	s.includeSharers(st)
	if s.faults.Left(search.Crash) {
		s.includeRanks(st.id.Rank) // the crash that may come instead stops them all
	}
	if st.in != nil && st.from == nil && s.Network != search.Mailbox {
		s.includeUsers(st.in.senders) // a message not yet sent may be taken first
	}
	if st.from != nil && s.Network == search.Unordered {
		s.includeUsers(st.from.senders)
	}
	if st.out != nil {
		s.includeUsers(st.out.connection.senders)
	}
	if st.out != nil && s.showsOrder(st.out.port) {
		s.includeUsers(st.out.port.senders)
	}
}

// includeSharers includes the threads that compete with a step for its messages or its memory.
func (s *System) includeSharers(st *step) {
	s.includeRanks(s.borrowers[st.id.Rank]...)
	if st.in != nil {
		s.includeUsers(st.in.receivers)
		s.includeRanks(st.in.lenders...)
	}
	if !s.hasSiblings(st.thread) {
		return
	}
	reads, writes := s.accesses(st)
	for cell := reads.begin; cell < reads.end; cell++ {
		s.includeUsers(s.writers[cell])
	}
	for cell := writes.begin; cell < writes.end; cell++ {
		s.includeUsers(s.writers[cell])
		s.includeUsers(s.readers[cell])
	}
}

// includeHelpers includes threads of which one must move before a step that is stuck can run.
func (s *System) includeHelpers(st *step) {
	on, held := s.heldBy(st)
	switch {
	case s.isStalled(st.thread):
		s.includeUsers(st.out.receivers)
	case held:
		s.include(s.firstThread[st.id.Rank] + threadID(on.Thread))
	case !s.hasRoom(st):
		s.includeRanks(st.To)
	case st.From == program.Any:
		s.includeUsers(st.in.senders)
	default:
		s.includeUsers(st.from.senders)
	}
}

// foldsInAnyOrder reports whether a thread is in a run of receives that will add every message that
// its port is ever sent into one place that nobody else touches. With an exact operator and no faults,
// every order of taking them then ends the same, and one order is enough.
func (s *System) foldsInAnyOrder(t threadID) bool {
	st := s.present(t)
	if !s.Fold || !s.Merge || s.Operator != spec.Exact || s.Faults != (search.Budget{}) || st.alike == 0 ||
		s.showsOrder(st.in) || s.store.At(s.untaken, st.in.index) > st.alike {
		return false
	}
	s.startSet(t)
	s.includeSharers(st)
	return len(s.stubborn.members) == 1 && len(st.in.lenders) == 0
}
