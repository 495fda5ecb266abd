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
func Shorten(ctx context.Context, system System, violation Violation, reduced bool) (run Run, shortest bool) {
	s := shortener{ctx, system, violation.Law, violation.Run}
	if reduced {
		s.searchBelow(system.Enough)
	}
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
		work += s.try(slices.Delete(slices.Clone(s.best), i, i+1))
	}
}

// try makes those of the moves that are possible, keeps them if they break the law, and returns its cost.
func (s *shortener) try(moves Run) (work int) {
	store := s.system.Store()
	defer store.Undo(store.Mark())
	var made Run
	possible := s.system.Moves(nil)
	for _, move := range moves {
		if work += 1 + len(possible)/16; work > shorteningWork {
			return work
		}
		if !slices.Contains(possible, move) {
			continue
		}
		if made = append(made, move); s.breaks(s.system.Do(move)) {
			s.best = made
			return work
		}
		possible = s.system.Moves(possible[:0])
	}
	if isFinal(possible) && s.breaks(s.system.End().Findings) {
		s.best = made
	}
	return work
}
