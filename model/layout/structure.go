package layout

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// Flatten removes all nesting but the outermost list. The offsets do not change.
func Flatten(l Layout) Layout {
	if l.isSingle() {
		return l
	}
	return Layout{parts: each(l.Modes(), single)}
}

// Unflatten nests a layout's innermost modes as the numbers of profile are nested.
// The offsets do not change.
func Unflatten(l Layout, profile Tuple) (Layout, error) {
	modes := l.Modes()
	if places := len(profile.Flat()); places != len(modes) {
		return Layout{}, fmt.Errorf("the modes of %v number %d, and the places in %v number %d",
			l, len(modes), profile, places)
	}
	nest := func(numbers []int) Tuple {
		return profile.refill(func(int) (next int) {
			next, numbers = numbers[0], numbers[1:]
			return next
		})
	}
	return New(nest(l.Shape().Flat()), nest(l.Stride().Flat()))
}

// Append adds a last part.
func Append(l, part Layout) (Layout, error) { return Join(append(l.Parts(), part)...) }

// Replace puts part in the place of the top-level mode at a position, counted from 0.
func Replace(l Layout, position int, part Layout) (Layout, error) {
	parts := l.Parts()
	if position < 0 || position >= len(parts) {
		return Layout{}, fmt.Errorf("%v has no mode %d", l, position)
	}
	if l.isSingle() {
		return part, nil
	}
	parts[position] = part
	return Join(parts...)
}

// Coalesce returns the flat layout with the same offsets and the fewest modes.
func Coalesce(l Layout) Layout { return flat(coalesced(l.Modes())) }

// coalesced drops modes of extent 1 and fuses each mode that carries on from the one before.
// It reuses the storage of modes.
func coalesced(modes []Mode) []Mode {
	fused := modes[:0]
	for _, m := range modes {
		switch last := len(fused) - 1; {
		case m.Extent == 1:
		case last >= 0 && times(fused[last].Extent, fused[last].Stride) == m.Stride:
			fused[last].Extent *= m.Extent
		default:
			fused = append(fused, m)
		}
	}
	return fused
}

// A tile's last dimension is its fastest and a layout's first mode is. FromTile and Tile are the
// only places that convert between the two orders.

// FromTile returns the layout that gives a tile's members in order, less the tile's root.
func FromTile(tile model.Tile) Layout {
	strides := tile.Strides()
	var modes []Mode
	for d, size := range slices.Backward(tile.Sizes()) {
		modes = append(modes, Mode{size, strides[d]})
	}
	return flat(modes)
}

// Tile returns the tile whose member i is root plus the offset of index i. It refuses a layout that
// is not injective.
func (l Layout) Tile(root model.Rank) (model.Tile, error) {
	sizes, strides := l.Shape().Flat(), l.Stride().Flat()
	slices.Reverse(sizes)
	slices.Reverse(strides)
	return model.NewTile(root, sizes, strides)
}
