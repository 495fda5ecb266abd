package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
)

// locator turns a rank, less the tile's offset, back into an index.
//
// A dimension nests when its stride is more than all smaller strides can add up to, and then one
// division finds its index. The dimensions that do not are a tangle, which takes a table.
type locator struct {
	members     int
	consecutive bool
	nested      []axis // by descending stride
	along       axis   // the tangle's longest dimension; unset without a tangle
	lines       []line // the tangle, as lines along that dimension, in the order of compareLine
}

// maxLines keeps the table within 256 MB. Only a tangle of seven dimensions or more can need more.
const maxLines = 1 << 24

// axis is an active dimension. One step along it adds stride to the rank and unit to the index.
type axis struct{ size, stride, unit int }

// line is the first member of a row of the tangle.
type line struct{ rank, index int }

// newLocator also shows that the tile's points have distinct ranks, or names two that do not.
func newLocator(t Tile) (*locator, error) {
	l := &locator{members: 1, consecutive: true}
	var axes []axis
	reach := 0
	for d, size := range slices.Backward(t.sizes) {
		if size == 1 {
			continue
		}
		if t.strides[d] == 0 {
			return nil, sharedRank(t, 0, Index(l.members))
		}
		axes = append(axes, axis{size, t.strides[d], l.members})
		l.consecutive = l.consecutive && t.strides[d] == l.members
		l.members *= size
		reach += (size - 1) * t.strides[d]
	}
	slices.SortFunc(axes, func(a, b axis) int { return cmp.Compare(b.stride, a.stride) })
	for i, a := range axes {
		reach -= (a.size - 1) * a.stride
		if a.stride <= reach {
			l.nested = axes[:i]
			return l, l.untangle(t, axes[i:])
		}
	}
	l.nested = axes
	return l, nil
}

func (l *locator) untangle(t Tile, tangle []axis) error {
	members := 1
	for _, a := range tangle {
		members *= a.size
	}
	if members > MaxEnumerated {
		return fmt.Errorf("the strides do not nest, and %d members are past the limit of %s "+
			"for enumerating them to see that they are distinct", members, words.Limit(MaxEnumerated))
	}
	l.along = slices.MaxFunc(tangle, func(a, b axis) int { return cmp.Compare(a.size, b.size) })
	if members/l.along.size > maxLines {
		return fmt.Errorf("the strides do not nest, and %d rows along the longest dimension are past the limit of %s",
			members/l.along.size, words.Limit(maxLines))
	}
	l.lines = []line{{}}
	// Going up from the smallest stride, and looking after each, finds most overlaps in a small table.
	for _, a := range slices.Backward(tangle) {
		if a == l.along {
			continue
		}
		known := l.lines
		l.lines = slices.Grow(l.lines, len(known)*(a.size-1))
		for i := 1; i < a.size; i++ {
			for _, start := range known {
				l.lines = append(l.lines, line{start.rank + i*a.stride, start.index + i*a.unit})
			}
		}
		slices.SortFunc(l.lines, func(a, b line) int { return l.compareLine(a, b.rank) })
		for i, next := range l.lines[1:] {
			if index, hit := l.indexOn(l.lines[i], next.rank); hit {
				return sharedRank(t, index, Index(next.index))
			}
		}
	}
	return nil
}

// compareLine puts lines that could meet next to each other, in ascending order.
func (l *locator) compareLine(start line, rank int) int {
	return cmp.Or(cmp.Compare(start.rank%l.along.stride, rank%l.along.stride), cmp.Compare(start.rank, rank))
}

// indexOn finds rank on a line that does not come after it in the order of compareLine.
func (l *locator) indexOn(start line, rank int) (Index, bool) {
	steps := (rank - start.rank) / l.along.stride
	onLine := (rank-start.rank)%l.along.stride == 0 && steps < l.along.size
	return Index(start.index + steps*l.along.unit), onLine
}

func sharedRank(t Tile, a, b Index) error {
	return fmt.Errorf("two points share rank %d: %v and %v",
		t.RankAt(a), t.pointAt(min(a, b)), t.pointAt(max(a, b)))
}

func (l *locator) find(rank int) (Index, bool) {
	if l.consecutive {
		return Index(rank), rank < l.members
	}
	var index Index
	for _, a := range l.nested {
		steps := rank / a.stride
		if steps >= a.size {
			return 0, false
		}
		rank -= steps * a.stride
		index += Index(steps * a.unit)
	}
	if rank == 0 || l.lines == nil {
		return index, rank == 0
	}
	i, exact := slices.BinarySearchFunc(l.lines, rank, l.compareLine)
	if !exact {
		i-- // the first line starts at 0, which sorts before every other rank
	}
	within, ok := l.indexOn(l.lines[i], rank)
	return index + within, ok
}
