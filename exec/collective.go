package exec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// Collective is one call of a collective on values of any type.
type Collective[T any] struct {
	Op model.Op
	// Inputs holds a broadcast's payload under the root, a scatter's items under their receivers, and
	// otherwise each live member's own value. Other entries are not used.
	Inputs map[model.Rank]T
	// Combine is a reduction's operator. It need not commute. It must not change its arguments, and
	// actors call it concurrently.
	Combine func(a, b T) T
	// InRankOrder makes a gather or a reduction follow ascending rank, as MPI does, and not the tree's
	// preorder. Every value then travels to the root uncombined.
	InRankOrder bool
}

// Item is a value and the member that it belongs to.
type Item[T any] struct {
	Rank  model.Rank
	Value T
}

// Result is what a collective gives. After a broadcast, a scatter or an all-reduce it is what each
// live member holds, by ascending rank. After a gather it is the root's list, and after a reduce the
// root's value alone.
type Result[T any] []Item[T]

func sortByRank[T any](items []Item[T]) {
	slices.SortFunc(items, func(a, b Item[T]) int { return cmp.Compare(a.Rank, b.Rank) })
}

// check refuses a call that cannot be carried out over a tree.
func (c Collective[T]) check(t tree) error {
	if op, err := model.ParseOp(string(c.Op)); err != nil || op != c.Op {
		return fmt.Errorf("%.40q is not broadcast, scatter, gather, reduce or allreduce", c.Op)
	}
	if c.Op.Combines() && c.Combine == nil {
		return fmt.Errorf("%s needs a Combine function", c.Op)
	}
	if c.Op == model.Broadcast {
		t = t[:1]
	}
	for _, member := range t {
		if _, ok := c.Inputs[member.rank]; !ok {
			return fmt.Errorf("there is no input for rank %d", member.rank)
		}
	}
	return nil
}

// items returns the inputs in the tree's preorder.
func (c Collective[T]) items(t tree) []Item[T] {
	items := make([]Item[T], len(t))
	for i, member := range t {
		items[i] = Item[T]{member.rank, c.Inputs[member.rank]}
	}
	return items
}

func (c Collective[T]) fold(items []Item[T]) T {
	total := items[0].Value
	for _, item := range items[1:] {
		total = c.Combine(total, item.Value)
	}
	return total
}

// PanicError is a panic in the caller's own function, such as Combine.
type PanicError struct {
	// Rank is the member on whose behalf the function was called.
	Rank  model.Rank
	Value any
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic at rank %d: %v", e.Rank, e.Value) }

// Unwrap returns the value of the panic, if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}
