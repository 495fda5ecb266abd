package proof

import (
	"cmp"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/model"
)

// stretchOrder is the quick way to see that runs cover a shape exactly: each is a stretch of
// coordinate order, and the stretches lie end to end. It returns the runs in that order, or else nil.
func stretchOrder(sizes []int, runs []model.Run, boxes []model.Box) []int {
	order, starts := make([]int, len(runs)), make([]int, len(runs))
	for i, box := range boxes {
		if !isStretch(box.Sizes, sizes) || !isStretch(runs[i].First.Sizes, sizes) {
			return nil
		}
		order[i], starts[i] = i, indexIn(sizes, box.Start)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(starts[a], starts[b]) })
	next := 0
	for _, i := range order {
		if starts[i] != next {
			return nil
		}
		next += geometry.Volume(boxes[i].Sizes)
	}
	if next != geometry.Volume(sizes) {
		return nil
	}
	return order
}

// isStretch reports whether a box of these sizes has consecutive members: it takes the whole of
// every dimension after its first active one.
func isStretch(box, sizes []int) bool {
	for d, size := range box {
		if size > 1 {
			return slices.Equal(box[d+1:], sizes[d+1:])
		}
	}
	return true
}

// indexIn returns a point's place in the coordinate order of a shape.
func indexIn(sizes []int, point model.Point) int {
	index := 0
	for d, i := range point {
		index = index*sizes[d] + i
	}
	return index
}

// region is a part of a shape, and the boxes that reach into it.
type region struct {
	model.Box
	boxes []model.Box
}

// findFlaw returns a region that no box reaches, or one whose first two boxes meet. It halves the
// shape along the boxes' faces until one box fills each part, so it need not compare every pair.
// It returns nil if the cover is exact, and also once the budget is spent.
func findFlaw(sizes []int, boxes []model.Box, budget *proofBudget) *region {
	pending := []region{{model.Box{Start: make(model.Point, len(sizes)), Sizes: sizes}, slices.Clone(boxes)}}
	for len(pending) > 0 && budget.lasts() {
		r := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch filler := slices.IndexFunc(r.boxes, r.liesIn); {
		case len(r.boxes) == 0:
			return &r
		case filler < 0:
			low, high := r.halve(r.evenestCut())
			budget.intervals -= (len(low.boxes) + len(high.boxes) - len(r.boxes)) * len(sizes)
			pending = append(pending, high, low)
		case len(r.boxes) > 1:
			other := max(filler, 1)
			r.boxes[1] = r.boxes[other]
			return &r
		}
	}
	return nil
}

func (r region) liesIn(box model.Box) bool {
	for d, start := range r.Start {
		if start < box.Start[d] || boxEnd(r.Box, d) > boxEnd(box, d) {
			return false
		}
	}
	return true
}

// evenestCut takes the middle face of each dimension, and picks the one that leaves the least to do.
// Some face lies inside the region, since no box fills it.
func (r region) evenestCut() (dim, at int) {
	least := 0
	faces := make([]int, 0, 2*len(r.boxes))
	for d, start := range r.Start {
		faces = faces[:0]
		for _, box := range r.boxes {
			if box.Start[d] > start {
				faces = append(faces, box.Start[d])
			}
			if boxEnd(box, d) < boxEnd(r.Box, d) {
				faces = append(faces, boxEnd(box, d))
			}
		}
		if len(faces) == 0 {
			continue
		}
		slices.Sort(faces)
		middle := faces[len(faces)/2]
		low, high := r.halve(d, middle)
		if left := len(low.boxes)*len(low.boxes) + len(high.boxes)*len(high.boxes); least == 0 || left < least {
			least, dim, at = left, d, middle
		}
	}
	return dim, at
}

func (r region) halve(dim, at int) (low, high region) {
	low.Start, low.Sizes = r.Start, slices.Clone(r.Sizes)
	high.Start, high.Sizes = slices.Clone(r.Start), slices.Clone(r.Sizes)
	low.Sizes[dim] = at - r.Start[dim]
	high.Start[dim], high.Sizes[dim] = at, boxEnd(r.Box, dim)-at
	for _, box := range r.boxes {
		if box.Start[dim] < at {
			low.boxes = append(low.boxes, box)
		}
		if boxEnd(box, dim) > at {
			high.boxes = append(high.boxes, box)
		}
	}
	return low, high
}
