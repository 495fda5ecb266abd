package exec

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// Interpret is the pure executor: it carries the values along a schedule's steps, which may lead
// either way. A reduction takes a member's own value first, then each child's result in step order.
// A schedule on which members would wait for ever gives a [StuckError], and a panic a [PanicError].
func (c Collective[T]) Interpret(s model.Schedule) (Result[T], error) {
	t, err := newTree(s, c.Op)
	if err != nil {
		return nil, err
	}
	if err := c.check(t); err != nil {
		return nil, err
	}
	held := c.items(t)
	if c.Op.Combines() {
		if err := c.reduce(t, held); err != nil {
			return nil, err
		}
	}
	switch c.Op {
	case model.Reduce:
		return Result[T]{held[0]}, nil
	case model.Broadcast, model.AllReduce:
		for i := 1; i < len(t); i++ {
			held[i].Value = held[t[i].parent].Value
		}
	}
	if c.Op != model.Gather || c.InRankOrder {
		sortByRank(held)
	}
	return held, nil
}

// reduce leaves the total in held[0].
func (c Collective[T]) reduce(t tree, held []Item[T]) (err error) {
	at := t[0].rank
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{at, value}
		}
	}()
	if c.InRankOrder {
		sorted := slices.Clone(held)
		sortByRank(sorted)
		held[0].Value = c.fold(sorted)
		return nil
	}
	for i, member := range slices.Backward(t) {
		at = member.rank
		for _, child := range member.children {
			held[i].Value = c.Combine(held[i].Value, held[child].Value)
		}
	}
	return nil
}
