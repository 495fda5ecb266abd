package geometry

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model/layout"
)

// This file is the layout algebra on tables of offsets. It reads a layout's modes and calls none of
// its operations.

// maxTable is the most offsets that a layout checker lists.
const maxTable = layout.MaxListed

var errTableTooLarge = fmt.Errorf("it takes more than %s offsets to check", words.Limit(maxTable))

// table lists the offsets of some modes, the first fastest.
func table(modes []layout.Mode) ([]int, error) {
	offsets := []int{0}
	for _, m := range modes {
		if m.Extent > maxTable/len(offsets) {
			return nil, errTableTooLarge
		}
		known := offsets
		offsets = slices.Grow(offsets, len(known)*(m.Extent-1))
		for step := 1; step < m.Extent; step++ {
			for _, offset := range known {
				offsets = append(offsets, offset+step*m.Stride)
			}
		}
	}
	return offsets, nil
}

// sums lists each fast offset plus each slow one.
func sums(fast, slow []int) ([]int, error) {
	if len(fast)*len(slow) > maxTable {
		return nil, errTableTooLarge
	}
	all := make([]int, 0, len(fast)*len(slow))
	for _, base := range slow {
		for _, offset := range fast {
			all = append(all, base+offset)
		}
	}
	return all, nil
}

// lookUp lists a[i] for each of the indices.
func lookUp(a, indices []int) ([]int, error) {
	found := make([]int, len(indices))
	for i, index := range indices {
		if index >= len(a) {
			return nil, fmt.Errorf("the index %d is outside a layout of size %d", index, len(a))
		}
		found[i] = a[index]
	}
	return found, nil
}

func distinctOffsets(offsets []int) []int {
	sorted := slices.Clone(offsets)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// fillGaps finds the least complement of a. There is no choice in it: the lowest offset that is
// still free can only be the start of the next copy.
func fillGaps(a []int, cotarget int) (starts []int, err error) {
	a = distinctOffsets(a)
	var taken []bool
	for start := 0; start < max(len(taken), cotarget); start++ {
		if start < len(taken) && taken[start] {
			continue
		}
		end := start + a[len(a)-1] + 1
		if end > maxTable {
			return nil, errTableTooLarge
		}
		taken = append(taken, make([]bool, end-len(taken))...)
		for _, offset := range a {
			if taken[start+offset] {
				return nil, fmt.Errorf("copies that fill the gaps meet at offset %d", start+offset)
			}
			taken[start+offset] = true
		}
		starts = append(starts, start)
	}
	return starts, nil
}

func divided(a, b []int) ([]int, error) {
	rest, err := fillGaps(b, len(a))
	if err != nil {
		return nil, err
	}
	indices, err := sums(b, rest)
	if err != nil {
		return nil, err
	}
	return lookUp(a, indices)
}

func multiplied(a, b []int) ([]int, error) {
	cosize := slices.Max(b) + 1
	if cosize > maxTable {
		return nil, errTableTooLarge
	}
	rest, err := fillGaps(a, len(a)*cosize)
	if err != nil {
		return nil, err
	}
	starts, _ := lookUp(rest, b) // it takes at least cosize copies to reach the cotarget
	return sums(a, starts)
}

// digits reads an index in the mixed radix of a shape, and nests the digits like the shape.
// It also returns what is left of the index.
func digits(shape layout.Tuple, index int) (layout.Tuple, int) {
	items := shape.Items()
	if len(items) == 0 {
		extent := shape.Flat()[0]
		return layout.Int(index % extent), index / extent
	}
	for i, item := range items {
		items[i], index = digits(item, index)
	}
	return layout.List(items...), index
}

// indexAt is the inverse of digits. One number may stand for a whole nested mode.
func indexAt(shape, coordinate layout.Tuple) (index int, inside bool) {
	extents, items := shape.Items(), coordinate.Items()
	if len(items) == 0 {
		index = coordinate.Flat()[0]
		return index, index < Volume(shape.Flat())
	}
	if len(items) != len(extents) {
		return 0, false
	}
	for i, item := range slices.Backward(items) {
		digit, inside := indexAt(extents[i], item)
		if !inside {
			return 0, false
		}
		index = index*Volume(extents[i].Flat()) + digit
	}
	return index, true
}
