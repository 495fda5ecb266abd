package actors

import (
	"iter"
	"math/bits"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/model"
)

// The monitor is the cells of a world that the laws need: which casts were made, have a result and failed; which
// each actor has delivered, even once it is dead; and one set for each cast. Under causal order that set is the
// casts that the sender had made or delivered before. Under total order it is the casts that some chain of ranks'
// deliveries puts before it. No cell depends on how the steps of different actors were interleaved.

// each yields the numbers of the casts in a set.
func each(set castSet) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; set != 0; set &= set - 1 {
			if !yield(bits.TrailingZeros64(set)) {
				return
			}
		}
	}
}

// has reports whether a set has the cast with a number.
func has(set castSet, number int) bool { return set>>number&1 != 0 }

func (w *world) delivered(a actor) castSet { return w.values[w.deliveredCells+int(a)] }

func (w *world) include(cell int, casts castSet) { w.set(cell, w.values[cell]|casts) }

func (w *world) violate(v violation) { w.violations = append(w.violations, v) }

func (w *world) recordCast(number int) {
	w.include(madeCell, 1<<number)
	if c := w.casts[number]; w.promise.Order == castlog.Causal {
		w.set(castCells+number, c.earlier|w.delivered(c.sender))
	}
}

// predecessors returns the casts that must be delivered before one, where both are.
func (w *world) predecessors(number int) castSet {
	switch w.promise.Order {
	case castlog.None:
		return 0
	case castlog.Causal:
		var visited castSet
		reached := w.values[castCells+number]
		for reached != visited {
			next := bits.TrailingZeros64(reached &^ visited)
			visited |= 1 << next
			reached |= w.values[castCells+next]
		}
		return reached
	}
	return w.casts[number].earlier
}

func (w *world) recordDelivery(a actor, number int, id string) {
	if number == noCast {
		w.recordStray(a, id)
		return
	}
	before := w.delivered(a)
	isAddressed := has(w.addressed[a], number)
	if !isAddressed {
		w.violate(violation{kind: notAddressed, actor: a, id: id})
	}
	if has(before, number) {
		w.violate(violation{kind: deliveredTwice, actor: a, id: id})
		return
	}
	for other := range each(before) {
		if isAddressed && has(w.predecessors(other), number) {
			w.violate(violation{kind: overtaken, actor: a, id: id, other: other})
			break
		}
	}
	if w.promise.Order == castlog.Total {
		w.recordInTotalOrder(a, number, before)
	}
	w.include(w.deliveredCells+int(a), 1<<number)
}

// recordStray keeps the ids that no cast has, as a sorted queue of events that are never given to an actor.
func (w *world) recordStray(a actor, id string) {
	w.violate(violation{kind: neverCast, actor: a, id: id})
	token := w.eventOf(eventJSON{ID: id}, nobody)
	strays := queue(w.values[w.strayCells+int(a)])
	if w.queues.has(strays, token) {
		w.violate(violation{kind: deliveredTwice, actor: a, id: id})
		return
	}
	w.set(w.strayCells+int(a), uint64(w.queues.add(strays, token, true)))
}

// recordInTotalOrder puts some casts before one, and keeps the relation transitive.
func (w *world) recordInTotalOrder(a actor, number int, before castSet) {
	closure := before
	for other := range each(before) {
		closure |= w.values[castCells+other]
		if has(w.values[castCells+other], number) {
			w.violate(violation{kind: orderCycle, actor: a, id: w.casts[number].id, other: other})
		}
	}
	for later := range w.casts {
		if later == number || has(w.values[castCells+later], number) {
			w.include(castCells+later, closure)
		}
	}
}

func (w *world) recordResult(a actor, result *Result) {
	number := w.castNumber(result.ID)
	// As in a log, a cast has failed once its sender says so, even out of turn.
	if result.Error != nil && number != noCast && w.casts[number].sender == a {
		w.include(failedCell, 1<<number)
	}
	v := violation{actor: a, id: result.ID, result: result}
	switch {
	case number == noCast || !has(w.ownCasts[a]&w.values[madeCell], number):
		v.kind = strayResult
	case has(w.values[resolvedCell], number):
		v.kind = secondResult
	case result.Error != nil:
		w.include(resolvedCell, 1<<number)
		if !w.hadFault() {
			v.kind = unlawfulError
		}
	default:
		w.include(resolvedCell, 1<<number)
		v.kind, v.rank = w.judgeValue(number, result.Value)
	}
	if v.kind != noViolation {
		w.violate(v)
	}
}

// judgeValue returns what is wrong with the value of a result, and the rank that shows it.
func (w *world) judgeValue(number int, value []model.Rank) (violationKind, model.Rank) {
	listed := make([]bool, w.Tile.Len())
	for _, rank := range value {
		member, isMember := w.Tile.IndexOf(rank)
		switch {
		case !isMember || !has(w.addressed[member], number):
			return listsStranger, rank
		case listed[member]:
			return listsTwice, rank
		case !has(w.delivered(actor(member)), number):
			return listsTooSoon, rank
		}
		listed[member] = true
	}
	for _, member := range w.casts[number].to.Members {
		if w.isLive(member) && !listed[member] {
			return omitsRank, w.names.Rank(member)
		}
	}
	return noViolation, 0
}

// judgeDeadEnd sets violations to what would be wrong if the present state were in a dead end. The monitor's cells
// only grow, so they are the same in every state of one.
func (w *world) judgeDeadEnd() {
	w.violations = w.violations[:0]
	unfailed := w.values[madeCell] &^ w.values[failedCell]
	var ofLiveSenders castSet
	for _, sender := range w.senders {
		if w.isLive(sender) {
			ofLiveSenders |= w.ownCasts[sender] & w.values[madeCell]
		}
	}
	for member := range actor(w.Tile.Len()) {
		for number := range each(w.addressed[member] & unfailed &^ w.delivered(member)) {
			id := w.casts[number].id
			if w.isLive(member) && has(ofLiveSenders, number) {
				w.violate(violation{kind: missed, actor: member, id: id})
			}
			for other := range each(w.delivered(member)) {
				if has(w.predecessors(other), number) {
					w.violate(violation{kind: skipped, actor: member, id: id, other: other})
					break
				}
			}
		}
	}
	if w.promise.Replies {
		for number := range each(ofLiveSenders &^ w.values[resolvedCell]) {
			w.violate(violation{kind: noResult, actor: w.casts[number].sender, id: w.casts[number].id})
		}
	}
}
