package actors

import "slices"

// A walker goes depth first through the states of a world, and finds their strongly connected components as Tarjan
// does. A component that no ordinary move leaves is a dead end. A fault uses up some of its budget, so it lies on no
// cycle: the components are the same with faults and without, and one walk serves for both.
type walker struct {
	world *world
	// faults is false to make only ordinary moves.
	faults bool
	// reducer, if set, picks the moves to follow.
	reducer *reducer
	// maxDepth, if above 0, is the length at which a run is cut off.
	maxDepth int
	// moved is called after each move, and closed in one state of each component, once all of it has been seen.
	// Either may stop the walk with an error.
	moved  func() error
	closed func(c component) error

	seen   seen
	frames []frame
	// pending has the moves that are still to be tried, for all frames.
	pending []move
	// open lists the states whose components are not yet closed, and isOpen marks them by their numbers.
	open   []stateNumber
	isOpen []bool
	// path is the moves that lead to the present state.
	path []move
	// cutOff is true if some run reached maxDepth, and reduced if some state had moves that were not followed.
	cutOff, reduced bool
}

// A frame is a state on the path.
type frame struct {
	mark mark
	// firstMove is where its moves begin in pending.
	firstMove int
	// lowLink is the lowest number of an open state that it is known to reach.
	number, lowLink stateNumber
	// leaks is true if an ordinary move is known to leave its component, and loops if one is known to stay in it.
	leaks, loops bool
	// partial is true while only an ample set of its moves has been listed.
	partial bool
}

// A component is a set of states that reach each other.
type component struct {
	isDeadEnd bool
	// loops is false of a single state with no move to itself.
	loops bool
}

// walk leaves the world as it found it.
func (k *walker) walk() error {
	w := k.world
	defer w.undo(w.mark())
	k.isOpen = make([]bool, 1)
	first, _ := k.seen.add(w.fingerprint)
	err := k.enter(first)
	for err == nil && len(k.frames) > 0 {
		top := &k.frames[len(k.frames)-1]
		w.undo(top.mark)
		k.path = k.path[:len(k.frames)-1]
		if len(k.pending) > top.firstMove {
			err = k.tryNextMove(top)
		} else {
			err = k.leave()
		}
	}
	return err
}

func (k *walker) enter(number stateNumber) (err error) {
	w := k.world
	f := frame{mark: w.mark(), firstMove: len(k.pending), number: number, lowLink: number}
	k.open = append(k.open, number)
	k.isOpen = append(k.isOpen, true)
	if k.maxDepth > 0 && len(k.path) >= k.maxDepth {
		k.cutOff = true
		f.leaks = true
		k.frames = append(k.frames, f)
		return nil
	}
	err = k.listMoves()
	if err == nil && k.reducer != nil {
		ample := k.reducer.ample(k.pending[f.firstMove:])
		f.partial = f.firstMove+len(ample) < len(k.pending)
		k.reduced = k.reduced || f.partial
		k.pending = k.pending[:f.firstMove+len(ample)]
	}
	k.frames = append(k.frames, f)
	return err
}

func (k *walker) listMoves() error {
	first := len(k.pending)
	if k.faults {
		k.pending = k.world.allMoves(k.pending)
	} else {
		k.pending = k.world.ordinaryMoves(k.pending)
	}
	return k.world.prepare(k.pending[first:]...)
}

// tryNextMove takes the last of a state's moves first, so faults strike early.
func (k *walker) tryNextMove(top *frame) error {
	w := k.world
	m := k.pending[len(k.pending)-1]
	k.pending = k.pending[:len(k.pending)-1]
	k.path = append(k.path, m)
	goesOn := w.do(m)
	if err := k.moved(); err != nil {
		return err
	}
	if !goesOn {
		top.leaks = top.leaks || !m.kind.isFault()
		return nil
	}
	number, isNew := k.seen.add(w.fingerprint)
	switch {
	case isNew:
		return k.enter(number)
	case !k.isOpen[number]:
		top.leaks = top.leaks || !m.kind.isFault()
		return nil
	}
	top.lowLink = min(top.lowLink, number)
	top.loops = true
	if !top.partial {
		return nil
	}
	// A cycle closes here. Following every move from this state keeps the cycle from putting some off for ever.
	top.partial = false
	w.undo(top.mark)
	k.pending = k.pending[:top.firstMove]
	return k.listMoves()
}

func (k *walker) leave() error {
	done := k.frames[len(k.frames)-1]
	k.frames = k.frames[:len(k.frames)-1]
	if done.lowLink < done.number {
		parent := &k.frames[len(k.frames)-1]
		parent.lowLink = min(parent.lowLink, done.lowLink)
		parent.leaks = parent.leaks || done.leaks
		parent.loops = true
		return nil
	}
	for len(k.open) > 0 && k.open[len(k.open)-1] >= done.number {
		k.isOpen[k.open[len(k.open)-1]] = false
		k.open = k.open[:len(k.open)-1]
	}
	if len(k.frames) > 0 && !k.path[len(k.path)-1].kind.isFault() {
		k.frames[len(k.frames)-1].leaks = true
	}
	return k.closed(component{isDeadEnd: !done.leaks, loops: done.loops})
}

func (k *walker) run() []move { return slices.Clone(k.path) }
