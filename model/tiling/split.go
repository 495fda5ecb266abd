package tiling

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// safeSplit asks a tiling for a split, and refuses one that could not be walked: a walk must stay
// inside the tile and must end. Overlaps and gaps are left for the checkers to find.
func safeSplit(tiling model.Tiling, sizes []int) (model.Split, error) {
	split := tiling.Split(slices.Clone(sizes))
	if !isProperPart(split.Anchor, sizes) || slices.ContainsFunc(split.Anchor.Start, func(i int) bool { return i != 0 }) {
		return split, fmt.Errorf("the tiling's anchor %v of %v is not a smaller box at the root", split.Anchor, sizes)
	}
	for _, run := range split.Siblings {
		if d := run.Dim; !isProperPart(run.First, sizes) || d < 0 || d >= len(sizes) ||
			run.Count < 1 || run.Count > (sizes[d]-run.First.Start[d])/run.First.Sizes[d] {
			return split, fmt.Errorf("the tiling's siblings %v are not smaller boxes inside %v", run, sizes)
		}
	}
	return split, nil
}

func isProperPart(box model.Box, sizes []int) bool {
	if len(box.Start) != len(sizes) || len(box.Sizes) != len(sizes) {
		return false
	}
	for d, size := range sizes {
		if box.Start[d] < 0 || box.Sizes[d] < 1 || box.Sizes[d] > size-box.Start[d] {
			return false
		}
	}
	return !slices.Equal(box.Sizes, sizes)
}

func dot(point model.Point, weights []int) int {
	sum := 0
	for d, i := range point {
		sum += i * weights[d]
	}
	return sum
}
