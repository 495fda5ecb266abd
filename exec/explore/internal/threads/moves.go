package threads

import (
	"math/bits"
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// A move's Actor is a thread and its Choice the message that it takes, but a crash's Actor is a rank's position.

const wordBits = 64

// wake notes that a rank's threads may be able to move.
func (s *System) wake(rank model.Index) {
	for t, end := s.firstThread[rank], s.firstThread[rank+1]; t < end; {
		word, count := int(t)/wordBits, min(end-t, wordBits-t%wordBits)
		woken := (1<<count - 1) << (t % wordBits) &^ s.store.At(s.finished, word)
		s.store.Set(s.awake, word, s.store.At(s.awake, word)|woken)
		t += count
	}
}

func (s *System) wakeThread(t threadID) {
	word := int(t) / wordBits
	s.store.Set(s.awake, word, s.store.At(s.awake, word)|1<<(t%wordBits))
}

// runnable yields the threads that can move, in order, and lets the others sleep until they are woken.
func (s *System) runnable(yield func(threadID) bool) {
	for word, awake := range s.store.Items(s.awake) {
		for rest := uint64(awake); rest != 0; rest &= rest - 1 {
			bit := bits.TrailingZeros64(rest)
			if t := threadID(word*wordBits + bit); !s.canMove(t) {
				s.store.Set(s.awake, word, s.store.At(s.awake, word)&^(1<<bit))
			} else if !yield(t) {
				return
			}
		}
	}
}

func (s *System) canMove(t threadID) bool {
	st := s.present(t)
	if st != nil && st.Kind.OneSided() {
		if s.awaitedStep(st) != nil || s.awaitsFlag(st) {
			return false
		}
		if st.issuer != nil {
			return true
		}
	}
	if st == nil || s.isStalled(t) || s.isDead(st.id.Rank) || !s.hasOffer(st) || !s.hasRoom(st) {
		return false
	}
	_, held := s.heldBy(st)
	return !held
}

// heldBy returns a dependency of a step that has not been released.
func (s *System) heldBy(st *step) (program.Place, bool) {
	for _, on := range st.After {
		release, ever := s.Program.Ranks[st.id.Rank].Threads[on.Thread].Release(on.Step)
		if !ever || s.at(s.firstThread[st.id.Rank]+threadID(on.Thread)) <= int(release) {
			return on, true
		}
	}
	return program.Place{}, false
}

// Moves implements [search.System].
func (s *System) Moves(moves []search.Move) []search.Move {
	for t := range s.runnable {
		moves = s.threadMoves(moves, t)
	}
	for rank := model.Index(len(s.Program.Ranks) - 1); rank >= 0 && s.faults.Left(search.Crash); rank-- {
		moves = s.crashing(moves, rank)
	}
	return moves
}

// Possible implements [search.System].
func (s *System) Possible(move search.Move) bool {
	moves := s.scratch.moves[:0]
	switch actor := int(move.Actor); {
	case actor < 0:
	case move.Fault == search.Crash && actor < len(s.Program.Ranks):
		moves = s.crashing(moves, model.Index(actor))
	case actor < len(s.threads) && s.canMove(threadID(actor)):
		moves = s.threadMoves(moves, threadID(actor))
	}
	s.scratch.moves = moves
	return slices.Contains(moves, move)
}

// threadMoves appends the moves of a thread that can move.
func (s *System) threadMoves(moves []search.Move, t threadID) []search.Move {
	st := s.present(t)
	for _, message := range s.offers(st) {
		if move := (search.Move{Actor: int32(t), Choice: message}); st.out != nil {
			moves = s.faults.Sending(moves, move)
		} else {
			moves = append(moves, move)
		}
	}
	return moves
}

// crashing appends a rank's crash, if it has a step that it has not begun. After that a crash changes nothing.
func (s *System) crashing(moves []search.Move, rank model.Index) []search.Move {
	if !s.faults.Left(search.Crash) || s.isDead(rank) {
		return moves
	}
	for t := range s.threadsOf(rank) {
		if begun := s.at(t) + s.store.At(s.stalled, int(t)); s.threads[t].first+begun < s.threads[t].end {
			return append(moves, search.Move{Actor: int32(rank), Fault: search.Crash})
		}
	}
	return moves
}

// Do implements [search.System].
func (s *System) Do(move search.Move) spec.Findings {
	s.faults.Spend(move)
	if move.Fault == search.Crash {
		s.store.Set(s.crashed, int(move.Actor), 1)
		return nil
	}
	t, message := threadID(move.Actor), move.Choice
	st := s.present(t)
	findings := s.watch(st, message)
	var chunks []int
	if message != noMessage {
		chunks = s.chunksOf(message)
		if s.Buffer == 0 && !s.isRepeat(message) {
			s.store.Set(s.behind, int(t), int(s.senderOf(message).thread)+1)
		}
		s.watchDelivery(&findings, st, chunks)
		s.take(message)
	}
	if st.Kind.OneSided() {
		s.doOneSided(st)
	} else if !st.Lend {
		chunks = s.machine.Do(st.id.Rank, st.Step, chunks)
	}
	if st.out != nil {
		s.transmit(st, chunks, move.Copies())
	}
	if st.out != nil && s.Buffer == 0 && move.Copies() > 0 {
		s.store.Set(s.stalled, int(t), 1)
	} else {
		s.finishStep(t)
		s.watchReturn(&findings, st.id.Rank)
	}
	return findings
}

// finishStep moves a thread on. In a rendezvous it frees the sender too, and the senders whose message
// that one was passing on: a step that receives and sends holds its sender until there is room.
func (s *System) finishStep(t threadID) {
	for t >= 0 {
		sender := threadID(s.store.At(s.behind, int(t)) - 1)
		s.store.Add(s.next, int(t), 1)
		s.store.Set(s.stalled, int(t), 0)
		s.store.Set(s.behind, int(t), 0)
		if word := int(t) / wordBits; s.present(t) == nil {
			s.store.Set(s.finished, word, s.store.At(s.finished, word)|1<<(t%wordBits))
		}
		s.wake(s.threads[t].rank)
		t = sender
	}
}
