package search

import (
	"context"
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

// shorteningWork is how many moves each way of shortening may try. It is a count and not a time, so
// that the same call always tells the same story.
const shorteningWork = 300_000

type shortener struct {
	ctx    context.Context
	system System
	law    spec.Law
	best   Run
}

// Shorten returns a run that breaks the same law with no more moves, and whether none is shorter.
func Shorten(ctx context.Context, system System, violation Violation) (run Run, shortest bool) {
	s := shortener{ctx, system, violation.Law, violation.Run}
	// Depth first finds a short run soonest when the fault can come early. When that search is too
	// large, trying the short runs first does better.
	if !s.searchBelow(system.Ample, len(s.best)) {
		s.dropMoves()
		for limit := 4; limit < len(s.best) && s.searchBelow(system.Ample, limit); {
			limit += limit / 2
		}
	}
	s.dropMoves()
	if s.searchBelow(system.Moves, len(s.best)) {
		return s.best, true
	}
	s.dropMoves()
	return s.best, false
}

func (s *shortener) breaks(findings spec.Findings) bool { return len(findings.Against(s.law)) > 0 }

// searchBelow searches the runs that are shorter than a limit and than the best so far, and reports
// whether it saw them all.
func (s *shortener) searchBelow(moves func([]Move) []Move, limit int) bool {
	depths := map[Hash]int{}
	w := walker{system: s.system, moves: moves}
	w.arrive = func(broken spec.Findings) bool {
		w.stopped = w.work > shorteningWork || s.ctx.Err() != nil
		if len(w.path) < len(s.best) && s.breaks(broken) {
			s.best = w.run()
		}
		hash := s.system.Store().Hash()
		if depth, known := depths[hash]; len(w.path) >= min(limit, len(s.best)) || known && depth <= len(w.path) {
			return false
		}
		depths[hash] = len(w.path)
		return true
	}
	w.end = func() {
		if s.breaks(s.system.End().Findings) {
			s.best = w.run()
		}
	}
	w.walk()
	return !w.stopped
}

// dropMoves leaves out one move at a time, last first, with the later moves that needed it.
func (s *shortener) dropMoves() {
	for shorter := true; shorter && len(s.best) > longRun; {
		shorter = s.dropBlock()
	}
	work := 0
	for i := len(s.best) - 1; i >= 0 && work < shorteningWork && s.ctx.Err() == nil; i = min(i, len(s.best)) - 1 {
		work += len(s.best)
		s.try(slices.Delete(slices.Clone(s.best), i, i+1))
	}
}

// longRun is the length above which whole blocks of moves are left out first.
const longRun = 64

// dropBlock tries to leave out each half of the run, then each quarter and each eighth. It reports whether
// that made the run shorter by as much.
func (s *shortener) dropBlock() bool {
	run := s.best
	for blocks := 2; blocks <= 8; blocks *= 2 {
		size := len(run) / blocks
		for block := 0; block < blocks && s.ctx.Err() == nil; block++ {
			s.try(slices.Concat(run[:block*size], run[(block+1)*size:]))
			if len(s.best) <= len(run)-size {
				return true
			}
		}
	}
	return false
}

// try makes those of the moves that are possible, and then goes on without faults. It keeps the run
// if it breaks the law sooner than the best.
func (s *shortener) try(moves Run) {
	store := s.system.Store()
	defer store.Undo(store.Mark())
	var made, possible Run
	for len(made) < len(s.best) {
		for len(moves) > 0 && !s.system.Possible(moves[0]) {
			moves = moves[1:]
		}
		if len(moves) == 0 {
			possible = s.system.Ample(possible[:0])
			moves = slices.DeleteFunc(possible, func(m Move) bool { return m.Fault != NoFault })
			moves = moves[:min(1, len(moves))]
		}
		if len(moves) == 0 {
			if s.breaks(s.system.End().Findings) {
				s.best = made
			}
			return
		}
		made, moves = append(made, moves[0]), moves[1:]
		if s.breaks(s.system.Do(made[len(made)-1])) && len(made) < len(s.best) {
			s.best = made
		}
	}
}
