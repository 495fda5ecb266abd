package actors

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
)

// A reducer picks an ample set of a state's moves: all those of a set of actors that the other actors cannot affect
// before one of the set has moved.
//
// Claim: a search that follows ample sets, and every move where a cycle closes, breaks the same laws as the plain
// search, provided that it learns nothing that would have changed an ample set.
//
// It holds because, while only outsiders move, the set gets no new move and loses none. No fault remains. A message
// or a down waits for the set, so no timer fires. Whoever may yet put a message at the head of a link into the set is
// in it. So any run can be reordered to begin with a move of the set, and each actor then takes the same steps. The
// monitor's cells do not depend on the interleaving. Three checks do, and the set allows for each:
//   - A delivery that comes sooner can make a wrong result right. So the sender of a cast that the set can deliver is
//     in the set while it may give that result.
//   - Causal order is not known of a cast that is delivered before it is made. Such states are not reduced.
//   - A failure of the handler ends the run before the outsiders move. So a set with one is not used.
//
// Who may yet send is known only from the steps that have been learnt. Take the shortest run of outsiders that sends
// into a set against that knowledge. Until its last step the argument above applies to it, so the search takes those
// same steps somewhere, learns of the sender, and is repeated.
//
// TestReducedAndPlainSearchesAgree guards this.
type reducer struct {
	world *world
	// futures is indexed by stateID.
	futures []future
	// givesValues marks the actors that have been seen to give a result with a value.
	givesValues []bool
	// links is how many links were known when the pass began.
	links int
	// learntMore is true if something that an ample set of this pass relied on has changed.
	learntMore bool

	// These are scratch space. An actor is in the set that is being built if its stamp is the present one.
	stamps    []int
	stamp     int
	set, best []actor
	// moveCounts, deliverable and fails sum up each actor's moves in the present state.
	moveCounts  []int
	deliverable []castSet
	fails       []bool
}

// A future is what may follow a local state, by the steps that have been learnt.
type future struct {
	// sendsOn lists the links on which the actor may yet send.
	sendsOn []linkID
	// sources lists the states that have a step to this one.
	sources []stateID
	// reliedOn is true if, in this pass, an actor was left out of a set because sendsOn lacked a link.
	reliedOn bool
}

func newReducer(w *world) *reducer {
	count := w.actors()
	r := &reducer{
		world: w, futures: make([]future, len(w.states)), givesValues: make([]bool, count), links: len(w.links),
		stamps: make([]int, count), moveCounts: make([]int, count), deliverable: make([]castSet, count), fails: make([]bool, count),
	}
	for id, state := range w.states {
		for _, known := range state.steps {
			if known.step.failure == nil {
				r.learn(stateID(id), known.step)
			}
		}
	}
	w.learnt = r.learn
	return r
}

func (r *reducer) close() { r.world.learnt = nil }

func (r *reducer) learn(from stateID, s *step) {
	r.futures = append(r.futures, make([]future, len(r.world.states)-len(r.futures))...)
	a := r.world.states[from].actor
	if !r.givesValues[a] && slices.ContainsFunc(s.answer.Results, func(result Result) bool { return result.Error == nil }) {
		r.givesValues[a] = true
		r.learntMore = true
	}
	r.futures[s.next].sources = append(r.futures[s.next].sources, from)
	for _, message := range s.sends {
		r.spread(from, message.link)
	}
	for _, l := range r.futures[s.next].sendsOn {
		r.spread(from, l)
	}
}

// spread records that a state, and each that leads to it, may send on a link.
func (r *reducer) spread(state stateID, l linkID) {
	for todo := []stateID{state}; len(todo) > 0; {
		f := &r.futures[todo[len(todo)-1]]
		todo = todo[:len(todo)-1]
		if !slices.Contains(f.sendsOn, l) {
			f.sendsOn = append(f.sendsOn, l)
			r.learntMore = r.learntMore || f.reliedOn
			todo = append(todo, f.sources...)
		}
	}
}

// endPass reports whether the pass must be repeated, and begins the next.
func (r *reducer) endPass() (learntMore bool) {
	isMessageLink := func(l link) bool { return l.from != nobody }
	learntMore = r.learntMore || slices.ContainsFunc(r.world.links[r.links:], isMessageLink)
	r.learntMore = false
	r.links = len(r.world.links)
	for i := range r.futures {
		r.futures[i].reliedOn = false
	}
	return learntMore
}

// ample is given all of the present state's moves, prepared. It returns the ample ones, in the same memory.
func (r *reducer) ample(moves []move) []move {
	w := r.world
	if len(moves) < 2 || w.faultsRemain() || w.isQuiet() || !r.sumUp(moves) {
		return moves
	}
	fewest := len(moves)
	previous := nobody
	for _, m := range moves {
		if !m.kind.usesLink() || m.actor == previous || fewest == 1 {
			continue
		}
		previous = m.actor
		if count := r.closeOver(m.actor, fewest); count < fewest {
			fewest = count
			r.best = append(r.best[:0], r.set...)
		}
	}
	if fewest == len(moves) {
		return moves
	}
	return slices.DeleteFunc(moves, func(m move) bool { return !slices.Contains(r.best, m.actor) })
}

// sumUp fills in what each actor can do. It returns false if a cast is, or can be, delivered before it is made.
func (r *reducer) sumUp(moves []move) bool {
	w := r.world
	clear(r.moveCounts)
	clear(r.deliverable)
	clear(r.fails)
	var delivered castSet
	for _, m := range moves {
		r.moveCounts[m.actor]++
		if s := w.stepOfMove(m); s != nil {
			r.deliverable[m.actor] |= s.delivers
			r.fails[m.actor] = r.fails[m.actor] || s.failure != nil
			delivered |= s.delivers
		}
	}
	if w.promise.Order != castlog.Causal {
		return true
	}
	for a := range actor(w.actors()) {
		delivered |= w.delivered(a)
	}
	return delivered&^w.values[madeCell] == 0
}

// closeOver builds the least set that has an actor, and returns how many moves it has, or limit if that is less.
func (r *reducer) closeOver(seed actor, limit int) (count int) {
	w := r.world
	r.stamp++
	r.set = r.set[:0]
	r.include(seed)
	for i := 0; i < len(r.set); i++ {
		a := r.set[i]
		count += r.moveCounts[a]
		if count >= limit || r.fails[a] {
			return limit
		}
		for _, l := range w.incoming[a] {
			from := w.links[l].from
			if from != nobody && r.stamps[from] != r.stamp && (w.Unordered || w.queueOn(l) == emptyQueue) && r.maySend(from, l) {
				r.include(from)
			}
		}
		for number := range each(r.deliverable[a] &^ w.values[resolvedCell]) {
			if sender := w.casts[number].sender; r.givesValues[sender] && w.isLive(sender) {
				r.include(sender)
			}
		}
	}
	return count
}

func (r *reducer) include(a actor) {
	if r.stamps[a] != r.stamp {
		r.stamps[a] = r.stamp
		r.set = append(r.set, a)
	}
}

func (r *reducer) maySend(from actor, l linkID) bool {
	f := &r.futures[r.world.stateAt(from)]
	may := slices.Contains(f.sendsOn, l)
	f.reliedOn = f.reliedOn || !may
	return may
}
