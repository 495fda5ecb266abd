package exec

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// actor is one live member. Only its mailbox is touched by others while it runs.
type actor[T any] struct {
	*run[T]
	node
	here    place
	mailbox mailbox[T]
	// early holds the messages that arrived before they were wanted.
	early   map[label]payload[T]
	random  *rand.Rand
	log     []model.Event
	round   model.Round
	awaited place
	done    bool
	// struck says that a fault of the network has had its one effect.
	struck bool
	// stamps, if any are left, are used for starts and finishes in place of the clock.
	stamps []model.Span
}

func (a *actor[T]) init(r *run[T], here place) {
	a.run, a.node, a.here = r, r.tree[here], here
	a.mailbox.wake = make(chan struct{}, 1)
	if r.Seed != 0 {
		a.random = rand.New(rand.NewPCG(r.Seed, uint64(a.rank)))
	}
	if a.suffers(FaultEarly) {
		a.stamps = []model.Span{a.now(), a.now()}
	}
}

func (a *actor[T]) isRoot() bool { return a.here == 0 }

// live goes through the rounds. An actor that has to give up does so with runtime.Goexit.
func (a *actor[T]) live() {
	defer func() {
		if value := recover(); value != nil {
			a.stop(&PanicError{a.rank, value})
		} else if !a.done && context.Cause(a.ctx) == nil {
			a.stop(&PanicError{a.rank, "runtime.Goexit was called"})
		}
		a.rest()
	}()
	for round, c := range a.rounds {
		a.round = model.Round(round)
		if a.ctx.Err() != nil {
			return
		}
		a.dawdle()
		switch c.Op {
		case model.Broadcast:
			a.broadcast(c)
		case model.Scatter:
			a.scatter(c)
		case model.Gather:
			a.gather(c)
		default:
			a.reduce(c)
		}
	}
	a.done = true
}

func (a *actor[T]) broadcast(c Collective[T]) {
	var held payload[T]
	if a.isRoot() {
		held = one(c.Inputs[a.rank])
	}
	a.call(model.Start, held)
	if !a.isRoot() {
		held = a.receive(a.parent)
	}
	for _, child := range a.served() {
		if a.swaps(child) {
			a.send(child, one(a.rounds[1-a.round].Inputs[a.rank]))
		} else {
			a.send(child, held)
		}
	}
	a.keep(held.value)
}

// scatter passes on runs of a list in preorder, so each step carries its subtree's items and no more.
func (a *actor[T]) scatter(c Collective[T]) {
	var held payload[T]
	if a.isRoot() {
		held.items = c.items(a.tree)
	}
	a.call(model.Start, held)
	if !a.isRoot() {
		held = a.receive(a.parent)
	}
	for _, child := range a.served() {
		items := held.items
		if a.swaps(child) {
			items = a.rounds[1-a.round].items(a.tree)
		}
		a.send(child, payload[T]{items: items[child-a.here : a.tree[child].end-a.here]})
	}
	a.keep(held.items[0].Value)
}

func (a *actor[T]) gather(c Collective[T]) {
	a.call(model.Start, one(c.Inputs[a.rank]))
	if items := a.collect(c); a.isRoot() {
		a.finish(items)
	} else {
		a.call(model.Finish, payload[T]{})
	}
}

// collect returns the subtree's items, having passed them up.
func (a *actor[T]) collect(c Collective[T]) []Item[T] {
	items := append(make([]Item[T], 0, a.end-a.here), Item[T]{a.rank, c.Inputs[a.rank]})
	for _, child := range a.heard() {
		items = append(items, a.receive(child).items...)
	}
	if !a.isRoot() {
		a.send(a.parent, payload[T]{items: items})
	} else if c.InRankOrder {
		sortByRank(items)
	}
	return items
}

func (a *actor[T]) reduce(c Collective[T]) {
	a.call(model.Start, one(c.Inputs[a.rank]))
	total := a.combine(c)
	switch {
	case c.Op == model.Reduce && a.isRoot():
		a.finish([]Item[T]{{a.rank, total}})
	case c.Op == model.Reduce:
		a.call(model.Finish, payload[T]{})
	default:
		if !a.isRoot() {
			total = a.receive(a.parent).value
			if a.adopt != nil {
				total = a.adopt(c.Inputs[a.rank], total)
			}
		}
		for _, child := range a.served() {
			a.send(child, one(total))
		}
		a.keep(total)
	}
}

// combine does a reduction's inward half. What it returns is the total only at the root.
func (a *actor[T]) combine(c Collective[T]) T {
	total := c.Inputs[a.rank]
	if c.InRankOrder {
		if items := a.collect(c); a.isRoot() {
			total = c.fold(items)
		}
		return total
	}
	for _, child := range a.heard() {
		total = c.Combine(total, a.receive(child).value)
	}
	if !a.isRoot() {
		a.send(a.parent, one(total))
	}
	return total
}

// keep finishes a round in which every member gets a result.
func (a *actor[T]) keep(value T) {
	if a.round == 1 && a.suffers(FaultStale) {
		value = a.results[0][a.here].Value
	}
	a.results[a.round][a.here] = Item[T]{a.rank, value}
	a.call(model.Finish, one(value))
}

// finish ends a round in which the root alone gets a result.
func (a *actor[T]) finish(result Result[T]) {
	if a.round == 1 && a.suffers(FaultStale) {
		result = a.results[0]
	}
	a.results[a.round] = result
	if a.rounds[a.round].Op == model.Gather {
		a.call(model.Finish, payload[T]{items: result})
	} else {
		a.call(model.Finish, one(result[0].Value))
	}
}

// served returns the children in the order in which to send to them.
func (a *actor[T]) served() []place {
	if a.random == nil {
		return a.children
	}
	children := slices.Clone(a.children)
	a.random.Shuffle(len(children), func(i, j int) { children[i], children[j] = children[j], children[i] })
	return children
}

func (a *actor[T]) dawdle() {
	for a.random != nil && a.random.IntN(3) == 0 {
		runtime.Gosched()
	}
}
