package search

import (
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

// walker goes depth first through a system, without recursion, and leaves it as it found it.
type walker struct {
	system System
	// moves is the system's Moves or Ample.
	moves func([]Move) []Move
	// arrive is told of each move made, and says whether to go on from the state that it leads to.
	arrive func(broken spec.Findings) bool
	// end is told of each final state that the walk goes on from.
	end func()

	path Run
	// work counts moves made, and what listing moves and judging final states cost in the same coin.
	work    int64
	stopped bool
}

const (
	// listedPerMove is how many moves can be listed in the time that it takes to make one.
	listedPerMove = 16
	// judgingCost is what judging a final state costs, beyond its run's length.
	judgingCost = 8
)

// fork is a state with moves still to try: those on the stack of pending moves from first up.
type fork struct {
	mark         Mark
	depth, first int
}

// walk tries the last of a state's moves first. Systems list faults last, so they strike early.
func (w *walker) walk() {
	store := w.system.Store()
	defer store.Undo(store.Mark())
	var forks []fork
	var pending []Move
	for onward := w.arrive(nil); !w.stopped; {
		if onward {
			first := len(pending)
			pending = w.moves(pending)
			w.work += int64(len(pending)-first) / listedPerMove
			if isFinal(pending[first:]) {
				w.work += int64(judgingCost + len(w.path))
				w.end()
			}
			if len(pending) > first {
				forks = append(forks, fork{store.Mark(), len(w.path), first})
			}
		}
		if len(forks) == 0 || w.stopped {
			return
		}
		top, move := forks[len(forks)-1], pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if len(pending) == top.first {
			forks = forks[:len(forks)-1]
		}
		store.Undo(top.mark)
		w.work++
		w.path = append(w.path[:top.depth], move)
		onward = w.arrive(w.system.Do(move))
	}
}

func (w *walker) run() Run { return slices.Clone(w.path) }

func movesOf(system System, reduced bool) func([]Move) []Move {
	if reduced {
		return system.Ample
	}
	return system.Moves
}
