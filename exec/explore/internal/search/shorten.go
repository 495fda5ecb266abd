package search

import (
	"context"
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

// shorteningWork is how many moves each way of shortening may try. It is a count and not a time, so
// that the same call always tells the same story.
const shorteningWork = 150_000

type shortener struct {
	ctx    context.Context
	system System
	law    spec.Law
	best   Run
}

// Shorten returns a run that breaks the same law with no more moves, and whether none is shorter.
func Shorten(ctx context.Context, system System, violation Violation) (run Run, shortest bool) {
	s := shortener{ctx, system, violation.Law, violation.Run}
	s.searchBelow(system.Enough)
	s.dropMoves()
	if s.searchBelow(system.Moves) {
		return s.best, true
	}
	s.dropMoves()
	return s.best, false
}

func (s *shortener) breaks(findings spec.Findings) bool { return len(findings.Against(s.law)) > 0 }

// searchBelow searches the runs that are shorter than the best so far, and reports whether it saw all.
func (s *shortener) searchBelow(moves func([]Move) []Move) bool {
	depths, work := map[Hash]int{}, 0
	w := walker{system: s.system}
	w.moves = func(pending []Move) []Move {
		all := moves(pending)
		work += (len(all) - len(pending)) / 16
		return all
	}
	w.arrive = func(broken spec.Findings) bool {
		work++
		w.stopped = work > shorteningWork || s.ctx.Err() != nil
		if len(w.path) < len(s.best) && s.breaks(broken) {
			s.best = w.run()
		}
		hash := s.system.Store().Hash()
		if depth, known := depths[hash]; len(w.path) >= len(s.best) || known && depth <= len(w.path) {
			return false
		}
		depths[hash] = len(w.path)
		return true
	}
	w.end = func() {
		if work += judgingCost + len(w.path); s.breaks(s.system.End().Findings) {
			s.best = w.run()
		}
	}
	w.walk()
	return !w.stopped
}

// dropMoves leaves out one move at a time, last first, with the later moves that needed it.
func (s *shortener) dropMoves() {
	work := 0
	for i := len(s.best) - 1; i >= 0 && work < shorteningWork && s.ctx.Err() == nil; i = min(i, len(s.best)) - 1 {
		work += len(s.best)
		s.try(slices.Delete(slices.Clone(s.best), i, i+1))
	}
}

// try makes those of the moves that are possible, and keeps them if they break the law.
func (s *shortener) try(moves Run) {
	store := s.system.Store()
	defer store.Undo(store.Mark())
	var made Run
	for _, move := range moves {
		if !s.system.Possible(move) {
			continue
		}
		if made = append(made, move); s.breaks(s.system.Do(move)) {
			s.best = made
			return
		}
	}
	if isFinal(s.system.Moves(nil)) && s.breaks(s.system.End().Findings) {
		s.best = made
	}
}
