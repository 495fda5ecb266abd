package exec

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// Number is an element of a buffer that is reduced in place.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// InPlace is a reduce or an all-reduce, element by element, in the caller's own buffers.
type InPlace[N Number] struct {
	Op model.Op
	// Buffers has a slice for each live member. They are equally long and do not overlap.
	Buffers map[model.Rank][]N
	// Combine folds from into into: [Sum], [Min], [Max] or the caller's own. It must not change from.
	Combine func(into, from []N)
}

// Run reduces on actors, in the order of [Collective.Interpret], and allocates nothing per element.
// An all-reduce leaves the total in every live member's buffer. A reduce leaves it in the root's, and
// a partial result in each relay's. A call that is refused changes no buffer.
func (p InPlace[N]) Run(ctx context.Context, s model.Schedule) error {
	c := Collective[[]N]{Op: p.Op, Inputs: p.Buffers}
	if !c.Op.Combines() {
		return fmt.Errorf("%.40q is not reduce or allreduce", p.Op)
	}
	if p.Combine != nil {
		c.Combine = func(into, from []N) []N {
			p.Combine(into, from)
			return into
		}
	}
	r, err := newRun(s, []Collective[[]N]{c}, Options{})
	if err != nil {
		return err
	}
	if err := checkBuffers(c.items(r.tree)); err != nil {
		return err
	}
	r.adopt = func(own, total []N) []N { return own[:copy(own, total)] }
	_, err = r.outcome(ctx)
	return err
}

func checkBuffers[N Number](buffers []Item[[]N]) error {
	root := buffers[0]
	for _, buffer := range buffers {
		if len(buffer.Value) != len(root.Value) {
			return fmt.Errorf("rank %d's buffer has length %d, but rank %d's has length %d",
				buffer.Rank, len(buffer.Value), root.Rank, len(root.Value))
		}
	}
	if len(root.Value) == 0 {
		return nil
	}
	address := func(buffer Item[[]N], i int) uintptr { return reflect.ValueOf(&buffer.Value[i]).Pointer() }
	slices.SortStableFunc(buffers, func(a, b Item[[]N]) int { return cmp.Compare(address(a, 0), address(b, 0)) })
	for i, next := range buffers[1:] {
		if address(next, 0) <= address(buffers[i], len(root.Value)-1) {
			return fmt.Errorf("the buffers of ranks %d and %d overlap", buffers[i].Rank, next.Rank)
		}
	}
	return nil
}

// Sum adds each element of from to into's.
func Sum[N Number](into, from []N) {
	for i, value := range from[:len(into)] {
		into[i] += value
	}
}

// Min keeps the lesser of each pair of elements in into.
func Min[N Number](into, from []N) {
	for i, value := range from[:len(into)] {
		into[i] = min(into[i], value)
	}
}

// Max keeps the greater of each pair of elements in into.
func Max[N Number](into, from []N) {
	for i, value := range from[:len(into)] {
		into[i] = max(into[i], value)
	}
}
