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
	// crowds does the same for each long list of uses, which is named by its first.
	crowds map[*use]int
}

// seedsTried is how many threads are tried as the start of a set, when none gives a set of one move.
const seedsTried = 16

// crowd is the length above which a list of uses is gone through only once for a set.
const crowd = 8

// Ample implements [search.System].
func (s *System) Ample(moves []search.Move) []search.Move {
	first, tried, fewest := len(moves), 0, len(s.threads)+1
	for t := range s.runnable {
		if s.OneRun || s.foldsInAnyOrder(t) {
			return append(moves[:first], search.Move{Actor: int32(t), Choice: s.firstOffer(s.present(t))})
		}
		if movers := s.growSet(t, fewest); movers < fewest {
			moves, fewest = s.setMoves(moves[:first]), movers
		} else if best := len(moves); movers == 1 {
			moves = s.setMoves(moves)
			if len(moves)-best < best-first {
				best = first + copy(moves[first:], moves[best:])
			}
			moves = moves[:best]
		}
		tried++
		if tried == seedsTried || isPlain(moves[first:]) {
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

// growSet builds the least stubborn set that has a thread, and returns how many of its members can move.
// It gives up, leaving the set unfinished, as soon as more than one and at least limit can.
func (s *System) growSet(seed threadID, limit int) (movers int) {
	s.startSet(seed)
	for i := 0; i < len(s.stubborn.members) && movers < max(2, limit); i++ {
		if t := s.stubborn.members[i]; s.canMove(t) {
			s.includeRivals(s.present(t))
			movers++
		} else {
			s.includeHelpers(s.present(t))
		}
	}
	return movers
}

// setMoves appends the moves of the set's members.
func (s *System) setMoves(moves []search.Move) []search.Move {
	for _, t := range s.stubborn.members {
		if s.canMove(t) {
			moves = s.threadMoves(moves, t)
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
	gone := s.present(t) == nil || s.isDead(s.threads[t].rank) && !s.isStalled(t) && s.present(t).issuer == nil
	if set := &s.stubborn; set.epochs[t] != set.epoch && !gone {
		set.epochs[t], set.members = set.epoch, append(set.members, t)
	}
}

// includeUsers includes the threads that have yet to make their last use of something.
func (s *System) includeUsers(uses []use) {
	if set := &s.stubborn; len(uses) > crowd {
		if set.crowds[&uses[0]] == set.epoch {
			return
		}
		set.crowds[&uses[0]] = set.epoch
	}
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

func (s *System) includeTakers(l *stream) {
	s.includeUsers(l.namedReceivers)
	s.includeUsers(l.anyReceivers)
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
	if st.flag != nil {
		s.includeFlagRivals(st)
	}
	// Two threads race only if there is a message, or room, for each. So what gives the second is a rival too.
	if st.in != nil && len(st.in.receivers) > 1 {
		s.includeUsers(st.in.senders)
	}
	if st.out != nil && s.Buffer > 0 && len(st.out.connection.senders) > 1 {
		s.includeRanks(st.To)
	}
	if st.in != nil && s.Buffer > 0 && s.oneSided {
		s.includeRanks(st.id.Rank) // the order of a connection's receives says which of them frees a send
	}
	if st.out != nil && s.showsOrder(st.out.port) {
		s.includeUsers(st.out.port.senders)
	}
}

// includeSharers includes the threads that compete with a step for its messages or its memory.
func (s *System) includeSharers(st *step) {
	s.includeRanks(s.borrowers[st.id.Rank]...)
	if st.from != nil {
		s.includeTakers(st.from)
	} else if st.in != nil {
		s.includeUsers(st.in.receivers)
	}
	if st.in != nil {
		s.includeRanks(st.in.lenders...)
	}
	if s.oneSided {
		s.includeLoanSharers(st)
	}
	if !s.sharesMemory(st.thread) {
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

// includeLoanSharers is for one-sided programs, where any rank may write a buffer that another has lent.
func (s *System) includeLoanSharers(st *step) {
	if st.Kind.Writes() {
		s.includeRanks(s.borrowers[st.DstRank(st.id.Rank)]...)
	}
	for i := 0; st.in != nil && i < len(st.in.lenders); i++ {
		for _, number := range s.loans[st.in.lenders[i]] {
			lent := s.spanOf(&s.steps[number], s.steps[number].Src)
			for cell := lent.begin; cell < lent.end; cell++ {
				s.includeUsers(s.writers[cell])
			}
		}
	}
}

// includeHelpers includes threads of which one must move before a step that is stuck can run.
func (s *System) includeHelpers(st *step) {
	on, held := s.heldBy(st)
	switch awaited := s.awaitedStep(st); {
	case awaited != nil:
		s.include(awaited.thread)
	case s.isStalled(st.thread):
		s.includeTakers(st.out)
	case held:
		s.include(s.firstThread[st.id.Rank] + threadID(on.Thread))
	case st.Kind == program.Wait:
		s.includeUsers(st.flag.adders)
		s.includeUsers(st.flag.setters)
		if st.Flag().Op == program.Equals {
			s.includeUsers(st.flag.takers)
		}
	case !s.hasRoom(st):
		s.includeRanks(st.To)
	case st.From == program.Any:
		s.includeUsers(st.in.senders)
	default:
		s.includeUsers(st.from.senders)
	}
}

// foldsInAnyOrder reports whether a thread is in a run of receives that will add every message that can
// reach it into one place that nobody else touches. With an exact operator and no faults, every order
// of taking them then ends the same, and one order is enough.
func (s *System) foldsInAnyOrder(t threadID) bool {
	st := s.present(t)
	if !s.Fold || !s.Merge || s.Operator != spec.Exact || s.Faults != (search.Budget{}) || st.alike == 0 ||
		s.showsOrder(st.in) || len(st.in.lenders) > 0 {
		return false
	}
	s.startSet(t)
	s.includeSharers(st)
	if len(s.stubborn.members) > 1 {
		return false
	}
	if s.store.At(s.untaken, st.in.index) <= st.alike {
		return true
	}
	// More will be sent, but perhaps only by threads that wait for this one to get past the run.
	takingFreesNobody := s.Buffer == Unbounded && !s.hasSiblings(t)
	return takingFreesNobody && len(s.store.Items(st.in.arrivals)) <= st.alike && s.growSet(t, 2) == 1
}
