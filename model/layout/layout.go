package layout

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// MaxDepth is how deeply a layout may nest.
const MaxDepth = 64

var (
	errOverflow = fmt.Errorf("a size, a stride or an offset is not below the limit of %s", words.Limit(model.RankLimit))
	errTooDeep  = fmt.Errorf("the nesting is past the limit of %d", MaxDepth)
)

// Mode is one extent and its stride.
type Mode struct{ Extent, Stride int }

func (m Mode) String() string { return fmt.Sprintf("%d:%d", m.Extent, m.Stride) }

// Layout is a function from the indices 0 to size-1 to offsets: one [Mode], or a list of layouts.
// A layout never changes, and the zero value is 1:0.
type Layout struct {
	last, stride int      // of a single mode; last is its extent less 1
	parts        []Layout // empty for a single mode
}

func single(m Mode) Layout { return Layout{last: m.Extent - 1, stride: m.Stride} }

func (l Layout) isSingle() bool { return len(l.parts) == 0 }

func (l Layout) mode() Mode { return Mode{l.last + 1, l.stride} }

// flat lists modes side by side, and is unchecked.
func flat(modes []Mode) Layout {
	switch len(modes) {
	case 0:
		return Layout{}
	case 1:
		return single(modes[0])
	}
	return Layout{parts: each(modes, single)}
}

// New makes a layout. It refuses a shape and a stride that nest differently, an extent below 1, a
// negative stride, nesting past [MaxDepth], and anything that reaches [model.RankLimit].
func New(shape, stride Tuple) (Layout, error) {
	l, ok := zip(shape, stride)
	if !ok {
		return Layout{}, fmt.Errorf("the shape %v and the stride %v nest differently", shape, stride)
	}
	return l.checked()
}

func zip(shape, stride Tuple) (Layout, bool) {
	if len(shape.items) != len(stride.items) {
		return Layout{}, false
	}
	if shape.isNumber() {
		return single(Mode{shape.value, stride.value}), true
	}
	parts := make([]Layout, len(shape.items))
	for i := range parts {
		var ok bool
		parts[i], ok = zip(shape.items[i], stride.items[i])
		if !ok {
			return Layout{}, false
		}
	}
	return Layout{parts: parts}, true
}

// FromModes makes a flat layout. One mode stands alone, and none gives 1:0.
func FromModes(modes ...Mode) (Layout, error) { return flat(modes).checked() }

// Compact gives a shape the strides that make each index its own offset.
func Compact(shape Tuple) (Layout, error) {
	size := 1
	return New(shape, shape.refill(func(extent int) int {
		stride := size
		size = times(size, max(extent, 0))
		return stride
	}))
}

// Join makes the layout whose parts are the given ones. None gives 1:0.
func Join(parts ...Layout) (Layout, error) { return Layout{parts: slices.Clone(parts)}.checked() }

func (l Layout) checked() (Layout, error) {
	if l.depth() > MaxDepth {
		return Layout{}, errTooDeep
	}
	size, highest := 1, 0
	for _, m := range l.Modes() {
		if m.Extent < 1 {
			return Layout{}, fmt.Errorf("the extent %d is not positive", m.Extent)
		}
		if m.Stride < 0 {
			return Layout{}, fmt.Errorf("the stride %d is negative", m.Stride)
		}
		size, highest = times(size, m.Extent), highest+times(m.Extent-1, m.Stride)
		if max(size, highest, m.Stride) >= model.RankLimit {
			return Layout{}, errOverflow
		}
	}
	return l, nil
}

// times multiplies numbers that are not negative, and stops at the limit instead of overflowing.
func times(a, b int) int {
	high, low := bits.Mul64(uint64(a), uint64(b))
	if high != 0 {
		return model.RankLimit
	}
	return int(min(low, model.RankLimit))
}

// ceilDiv needs a positive divisor, and a dividend that is not negative.
func ceilDiv(a, b int) int { return a/b + min(a%b, 1) }

func (l Layout) depth() int {
	if l.isSingle() {
		return 0
	}
	return 1 + slices.Max(each(l.parts, Layout.depth))
}

// Parts returns the top-level modes. A single mode is its own only part.
func (l Layout) Parts() []Layout {
	if l.isSingle() {
		return []Layout{l}
	}
	return slices.Clone(l.parts)
}

// Modes returns the innermost modes, fastest first.
func (l Layout) Modes() []Mode { return l.appendModes(make([]Mode, 0, max(len(l.parts), 4))) }

func (l Layout) appendModes(modes []Mode) []Mode {
	if l.isSingle() {
		return append(modes, l.mode())
	}
	for _, part := range l.parts {
		modes = part.appendModes(modes)
	}
	return modes
}

// Shape returns the extents, nested as they are written.
func (l Layout) Shape() Tuple {
	if l.isSingle() {
		return Int(l.last + 1)
	}
	return Tuple{items: each(l.parts, Layout.Shape)}
}

// Stride returns the strides, nested as they are written.
func (l Layout) Stride() Tuple {
	if l.isSingle() {
		return Int(l.stride)
	}
	return Tuple{items: each(l.parts, Layout.Stride)}
}

// Size returns the number of indices.
func (l Layout) Size() int {
	size := l.last + 1
	for _, part := range l.parts {
		size *= part.Size()
	}
	return size
}

// Cosize returns one more than the highest offset.
func (l Layout) Cosize() int { return offsetIn(l.Modes(), l.Size()-1) + 1 }

// Offset returns the offset of an index, and refuses an index outside the layout.
func (l Layout) Offset(index int) (int, error) {
	if err := l.checkIndex(index); err != nil {
		return 0, err
	}
	return offsetIn(l.Modes(), index), nil
}

func (l Layout) checkIndex(index int) error {
	if index < 0 || index >= l.Size() {
		return fmt.Errorf("the index %d is outside the shape %v, whose size is %d", index, l.Shape(), l.Size())
	}
	return nil
}

func offsetIn(modes []Mode, index int) (offset int) {
	for _, m := range modes {
		offset += index % m.Extent * m.Stride
		index /= m.Extent
	}
	return offset
}

// Offsets yields the offset of each index in turn.
func (l Layout) Offsets() iter.Seq[int] {
	return func(yield func(int) bool) {
		modes := coalesced(l.Modes())
		for index := range l.Size() {
			if !yield(offsetIn(modes, index)) {
				return
			}
		}
	}
}

// Idx2Crd returns the coordinate of an index, nested like the shape. The strides play no part.
func (l Layout) Idx2Crd(index int) (Tuple, error) {
	if err := l.checkIndex(index); err != nil {
		return Tuple{}, err
	}
	return l.coordinate(index), nil
}

func (l Layout) coordinate(index int) Tuple {
	return l.Shape().refill(func(extent int) int {
		digit := index % extent
		index /= extent
		return digit
	})
}

// Crd2Idx returns the offset of a coordinate, in which one number may stand for a whole nested mode.
func (l Layout) Crd2Idx(coordinate Tuple) (int, error) {
	if coordinate.isNumber() {
		return l.Offset(coordinate.value)
	}
	if len(coordinate.items) != len(l.parts) {
		return 0, fmt.Errorf("the coordinate %v does not nest like the shape %v", coordinate, l.Shape())
	}
	sum := 0
	for i, part := range l.parts {
		offset, err := part.Crd2Idx(coordinate.items[i])
		if err != nil {
			return 0, err
		}
		sum += offset
	}
	return sum, nil
}

// String writes the form that [Parse] reads, without spaces.
func (l Layout) String() string { return l.Shape().String() + ":" + l.Stride().String() }

// MarshalText writes [Layout.String].
func (l Layout) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText is [Parse].
func (l *Layout) UnmarshalText(text []byte) (err error) {
	*l, err = Parse(string(text))
	return err
}
