package actors

import "math/bits"

type moveKind uint8

// The kinds of move. Those from crash on are faults.
//
// The fate of a message is decided when it would arrive, and not when it is sent. The actors cannot tell the
// difference, and runs that differ only in that fate share their states until then.
const (
	makeCast moveKind = iota
	receive
	hearDown
	timeOut
	// lose is part of a crash: it takes the rest of a link from the dead or, if links are unordered, one message.
	lose
	crash
	drop
	// duplicate is a receive that leaves a copy behind.
	duplicate
	earlyTimeout
	moveKinds
)

func (k moveKind) isFault() bool { return k >= crash }

// isStep reports whether a move gives its actor an event.
func (k moveKind) isStep() bool { return k != lose && k != crash && k != drop }

func (k moveKind) usesLink() bool { return k == hearDown || k.takesMessage() }

func (k moveKind) takesMessage() bool {
	return k == receive || k == lose || k == drop || k == duplicate
}

// A move is one thing that happens at an actor. Its link and its event are 0 where its kind has none.
type move struct {
	kind  moveKind
	actor actor
	link  linkID
	event eventID
}

// The first cells of a world. After them come those of the casts, of the actors, and of the links.
const (
	// madeCell, resolvedCell and failedCell are sets of casts: made, with a result, and with an error.
	madeCell = iota
	resolvedCell
	failedCell
	// spentCells counts each kind of fault.
	spentCells
	castCells = spentCells + len(faultKinds)
)

// A world is a state of all actors, the network and the monitor, which moves change.
type world struct {
	*table
	cells
	// These are where each row of cells begins. An actor's cell has its stateID, or 0 once it is dead.
	actorCells, timerCells, deliveredCells, strayCells, linkCells int
	// senders lists the actors that cast.
	senders []actor
	allowed [len(faultKinds)]uint64
	origin  mark
	// violations is what the last move broke, or what the last dead end that was judged does.
	violations []violation
}

func newWorld(t *table) *world {
	w := &world{table: t}
	w.actorCells = castCells + len(t.casts)
	w.timerCells = w.actorCells + t.actors()
	w.deliveredCells = w.timerCells + t.actors()
	w.strayCells = w.deliveredCells + t.actors()
	w.linkCells = w.strayCells + t.actors()
	w.addLinks()
	for a, state := range t.first {
		w.set(w.actorCells+a, uint64(state))
		if t.ownCasts[a] != 0 {
			w.senders = append(w.senders, actor(a))
		}
	}
	for i, kind := range faultKinds {
		w.allowed[i] = uint64(*t.budgetOf(kind))
	}
	w.origin = w.mark()
	return w
}

// addLinks gives a cell to each link that the table has learnt of.
func (w *world) addLinks() { w.growTo(w.linkCells + len(w.links)) }

func (w *world) stateAt(a actor) stateID { return stateID(w.values[w.actorCells+int(a)]) }
func (w *world) isLive(a actor) bool     { return w.stateAt(a) != 0 }
func (w *world) timerRuns(a actor) bool  { return w.values[w.timerCells+int(a)] != 0 }
func (w *world) queueOn(l linkID) queue  { return queue(w.values[w.linkCells+int(l)]) }

func (w *world) setQueue(l linkID, q queue) { w.set(w.linkCells+int(l), uint64(q)) }

// isQuiet reports whether no message or down is waiting anywhere.
func (w *world) isQuiet() bool { return w.nextNonZero(w.linkCells) < 0 }

func (w *world) isSorted(l linkID) bool { return w.Unordered || w.links[l].from == nobody }

func (w *world) mayStrike(fault moveKind) bool {
	return w.values[spentCells+int(fault-crash)] < w.allowed[fault-crash]
}

func (w *world) faultsRemain() bool {
	return [len(faultKinds)]uint64(w.values[spentCells:]) != w.allowed
}

func (w *world) hadFault() bool {
	return [len(faultKinds)]uint64(w.values[spentCells:]) != [len(faultKinds)]uint64{}
}

// nextCast returns the number of the cast that an actor makes next, or noCast.
func (w *world) nextCast(a actor) int {
	left := w.ownCasts[a] &^ w.values[madeCell]
	if left == 0 || !w.isLive(a) {
		return noCast
	}
	return bits.TrailingZeros64(left)
}

// ordinaryMoves appends every possible move that is no fault.
func (w *world) ordinaryMoves(moves []move) []move {
	for cell := w.nextNonZero(w.linkCells); cell >= 0; cell = w.nextNonZero(cell + 1) {
		moves = w.linkMoves(moves, linkID(cell-w.linkCells))
	}
	for _, a := range w.senders {
		if number := w.nextCast(a); number != noCast {
			moves = append(moves, move{kind: makeCast, actor: a, event: w.castEvents[number]})
		}
	}
	if w.isQuiet() {
		moves = w.timeouts(moves, timeOut)
	}
	return moves
}

func (w *world) linkMoves(moves []move, l linkID) []move {
	ends := w.links[l]
	kind := receive
	if ends.from == nobody {
		kind = hearDown
	}
	previous := eventID(-1)
	for q := w.queueOn(l); q != emptyQueue; q = w.queues.nodes[q].rest {
		head := w.queues.nodes[q].head
		if head == previous {
			continue
		}
		previous = head
		moves = append(moves, move{kind, ends.to, l, head})
		if kind == receive && !w.isLive(ends.from) {
			moves = append(moves, move{lose, ends.to, l, head})
		}
		if !w.isSorted(l) {
			break
		}
	}
	return moves
}

func (w *world) timeouts(moves []move, kind moveKind) []move {
	for cell := w.nextNonZero(w.timerCells); cell >= 0 && cell < w.deliveredCells; cell = w.nextNonZero(cell + 1) {
		moves = append(moves, move{kind: kind, actor: actor(cell - w.timerCells), event: w.timeout})
	}
	return moves
}

// faultMoves appends every fault of one kind that may strike, given the ordinary moves.
func (w *world) faultMoves(moves, ordinary []move, fault moveKind) []move {
	switch {
	case !w.mayStrike(fault):
	case fault == crash:
		for member := range actor(w.Tile.Len()) {
			if w.isLive(member) {
				moves = append(moves, move{kind: crash, actor: member})
			}
		}
	case fault == earlyTimeout:
		if !w.isQuiet() {
			moves = w.timeouts(moves, earlyTimeout)
		}
	default:
		for _, m := range ordinary {
			if m.kind == receive {
				m.kind = fault
				moves = append(moves, m)
			}
		}
	}
	return moves
}

// allMoves appends every possible move, faults last.
func (w *world) allMoves(moves []move) []move {
	first := len(moves)
	moves = w.ordinaryMoves(moves)
	if w.faultsRemain() {
		ordinary := moves[first:]
		for _, fault := range faultKinds {
			moves = w.faultMoves(moves, ordinary, fault)
		}
	}
	return moves
}

// isPossible reports whether allMoves has a move, which was made in some state of this world.
func (w *world) isPossible(m move) bool {
	switch {
	case m.kind.isFault() && !w.mayStrike(m.kind), !w.isLive(m.actor):
		return false
	case m.kind == makeCast:
		number := w.nextCast(m.actor)
		return number != noCast && w.castEvents[number] == m.event
	case m.kind == timeOut || m.kind == earlyTimeout:
		return w.timerRuns(m.actor) && w.isQuiet() == (m.kind == timeOut)
	case m.kind == crash:
		return true
	case m.kind == lose && w.isLive(w.links[m.link].from):
		return false
	case w.isSorted(m.link):
		return w.queues.has(w.queueOn(m.link), m.event)
	}
	q := w.queueOn(m.link)
	return q != emptyQueue && w.queues.nodes[q].head == m.event
}

// stepOfMove returns the step that a move makes its actor take, or nil if that is none or not yet learnt.
func (w *world) stepOfMove(m move) *step {
	if !m.kind.isStep() {
		return nil
	}
	return w.known(w.stateAt(m.actor), m.event)
}

// prepare learns the steps of some possible moves, in one batch.
func (w *world) prepare(moves ...move) error {
	var unknown []stimulus
	for _, m := range moves {
		if m.kind.isStep() && w.stepOfMove(m) == nil {
			unknown = append(unknown, stimulus{w.stateAt(m.actor), m.event})
		}
	}
	if unknown == nil {
		return nil
	}
	defer w.addLinks()
	return w.learn(unknown)
}

// do makes a possible move that has been prepared, and sets violations. It reports whether the run can go on.
func (w *world) do(m move) (goesOn bool) {
	w.work++
	w.made[m.kind] = true
	w.violations = w.violations[:0]
	s := w.stepOfMove(m)
	if s != nil && s.failure != nil {
		w.endedRuns = true
		w.violate(violation{kind: failureKind(s.failure), actor: m.actor, step: s})
		return false
	}
	if m.kind.isFault() {
		cell := spentCells + int(m.kind-crash)
		w.set(cell, w.values[cell]+1)
	}
	switch {
	case m.kind == makeCast:
		w.recordCast(w.nextCast(m.actor))
	case m.kind == crash:
		w.kill(m.actor)
	case m.kind == lose && !w.Unordered:
		w.setQueue(m.link, emptyQueue)
	case m.kind.usesLink() && m.kind != duplicate:
		w.setQueue(m.link, w.queues.remove(w.queueOn(m.link), m.event))
	}
	if s != nil {
		w.take(m.actor, s)
	}
	return true
}

func (w *world) take(a actor, s *step) {
	w.set(w.actorCells+int(a), uint64(s.next))
	var timer uint64
	if s.answer.Timer {
		timer = 1
	}
	w.set(w.timerCells+int(a), timer)
	for _, message := range s.sends {
		w.post(message.link, message.event)
	}
	for i, number := range s.deliveries {
		w.recordDelivery(a, number, s.answer.Deliver[i])
	}
	for i := range s.answer.Results {
		w.recordResult(a, &s.answer.Results[i])
	}
}

func (w *world) post(l linkID, e eventID) {
	if w.isLive(w.links[l].to) {
		w.setQueue(l, w.queues.add(w.queueOn(l), e, w.isSorted(l)))
	}
}

func (w *world) kill(member actor) {
	w.set(w.actorCells+int(member), 0)
	w.set(w.timerCells+int(member), 0)
	for _, l := range w.incoming[member] {
		w.setQueue(l, emptyQueue)
	}
	for _, watcher := range w.watchers {
		l := w.linkOf(nobody, watcher)
		w.addLinks()
		w.post(l, w.downEvent(member))
	}
}
