package actors

import (
	"context"
	"slices"
)

const (
	// shorteningWork is what each way of shortening a run may cost.
	shorteningWork = 1_500_000
	// loopWork is what it may cost to learn whether one state is in a dead end that loops.
	loopWork = 200_000
)

type shortener struct {
	*world
	ctx    context.Context
	best   witness
	budget int64
}

// shorten returns a witness against the same law, in the same world, with no more moves.
func shorten(ctx context.Context, found witness) witness {
	s := &shortener{world: found.world, ctx: ctx, best: found}
	defer s.undo(s.origin)
	s.budget = s.work + shorteningWork
	s.dropMoves()
	s.budget = s.work + shorteningWork
	s.tryShortRuns()
	return s.best
}

func (s *shortener) mayGoOn() bool { return s.work < s.budget && s.ctx.Err() == nil }

// dropMoves leaves out stretches of the run, from long ones down to single moves, with the later moves that needed them.
func (s *shortener) dropMoves() {
	for length := max(1, len(s.best.run)/2); length >= 1; length /= 2 {
		for end := len(s.best.run); end > 0 && s.mayGoOn(); end = min(end-length, len(s.best.run)) {
			s.try(slices.Delete(slices.Clone(s.best.run), max(0, end-length), end))
		}
	}
}

// try makes those of the moves that are possible, and then goes on without faults.
func (s *shortener) try(moves []move) {
	s.undo(s.origin)
	var made, ordinary []move
	for len(made) < len(s.best.run) {
		for len(moves) > 0 && !s.isPossible(moves[0]) {
			moves = moves[1:]
		}
		if len(moves) == 0 {
			ordinary = s.ordinaryMoves(ordinary[:0])
			if s.keepIfDeadEnd(made, len(ordinary) == 0) || len(ordinary) == 0 {
				return
			}
			moves = ordinary[:1]
		}
		made = append(made, moves[0])
		moves = moves[1:]
		if s.prepare(made[len(made)-1]) != nil || !s.makeLast(made) {
			return
		}
	}
}

// makeLast makes the last move of a run, and keeps the run if that breaks the law. It reports whether to go on.
func (s *shortener) makeLast(run []move) bool {
	goesOn := s.do(run[len(run)-1])
	if !s.breaks(s.best.law) {
		return goesOn
	}
	if len(run) < len(s.best.run) {
		s.best = witness{world: s.world, law: s.best.law, run: slices.Clone(run)}
	}
	return false
}

// keepIfDeadEnd keeps a run that has been made, if it is in a dead end that breaks the law. It looks for a loop
// only if the law is known to be broken in one.
func (s *shortener) keepIfDeadEnd(run []move, stuck bool) bool {
	if !stuck && !s.best.loops {
		return false
	}
	s.judgeDeadEnd()
	if !s.breaks(s.best.law) {
		return false
	}
	if !stuck {
		if inside, _ := s.inDeadEnd(s.ctx, loopWork); !inside { // a state that cannot be judged is not kept
			return false
		}
	}
	s.best = witness{world: s.world, law: s.best.law, run: slices.Clone(run), deadEnd: true, loops: !stuck}
	return true
}

// tryShortRuns searches breadth first, so if it ends within its budget no run is shorter than the best.
func (s *shortener) tryShortRuns() {
	type node struct {
		parent int
		last   move
	}
	var visited seen
	visited.add(s.origin.fingerprint)
	nodes := []node{{}}
	var run, moves []move
	for i := 0; i < len(nodes) && s.mayGoOn(); i++ {
		run = run[:0]
		for at := i; at > 0; at = nodes[at].parent {
			run = append(run, nodes[at].last)
		}
		slices.Reverse(run)
		if len(run) >= len(s.best.run) {
			return
		}
		s.goTo(run)
		moves = s.allMoves(moves[:0])
		stuck := len(moves) == 0 || moves[0].kind.isFault()
		if s.keepIfDeadEnd(run, stuck) || s.prepare(moves...) != nil {
			return
		}
		here := s.mark()
		for _, m := range moves {
			if s.makeLast(append(run, m)) {
				if _, isNew := visited.add(s.fingerprint); isNew {
					nodes = append(nodes, node{i, m})
				}
			}
			s.undo(here)
		}
	}
}

// goTo makes a run that has been made before, from the first state.
func (w *world) goTo(run []move) {
	w.undo(w.origin)
	for _, m := range run {
		w.do(m)
	}
}
