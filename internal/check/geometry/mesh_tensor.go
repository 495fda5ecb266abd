package geometry

import (
	"cmp"
	"slices"

	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/spec"
)

// axisOffsets lists the offsets along one axis of a tensor, with its smallest stride fastest.
func axisOffsets(axis layout.Layout) ([]int, error) {
	modes := axis.Modes()
	slices.SortStableFunc(modes, func(a, b layout.Mode) int { return cmp.Compare(a.Stride, b.Stride) })
	return table(modes)
}

// MeshWindow checks mesh/window on the offset and the layout that were given for a window.
func MeshWindow(tensor layout.Layout, spans []mesh.Span, offset int, got layout.Layout) spec.Findings {
	law := spec.MeshWindow
	if len(spans) != len(tensor.Parts()) || len(spans) != len(got.Parts()) {
		return spec.Found(law, "axes", "%v, its window %v and the spans %v differ in their number of axes", tensor, got, spans)
	}
	first := 0
	for i, span := range spans {
		whole, wholeErr := axisOffsets(tensor.Parts()[i])
		have, haveErr := axisOffsets(got.Parts()[i])
		if wholeErr != nil || haveErr != nil {
			return tooLarge(law)
		}
		if len(have) != span.Size {
			return spec.Found(law, "size", "axis %d of the window %v has %d elements, not %d", i, got, len(have), span.Size)
		}
		for k, step := range have {
			at := span.Start + k*span.Step
			if at < 0 || at >= len(whole) || whole[at]-whole[span.Start] != step {
				return spec.Found(law, "element", "on axis %d, element %d of the window %v is not element %d of %v",
					i, k, got, at, tensor)
			}
		}
		first += whole[span.Start]
	}
	if offset != first {
		return spec.Found(law, "offset", "the window %v of %v starts at offset %d, not %d", got, tensor, first, offset)
	}
	return nil
}

// MeshTranspose checks mesh/transpose on the layout that was given for a permutation of a shape's axes.
func MeshTranspose(shape, perm []int, got layout.Layout) spec.Findings {
	law := spec.MeshTranspose
	modes := got.Modes()
	if !slices.EqualFunc(modes, perm, func(m layout.Mode, axis int) bool { return m.Extent == shape[axis] }) {
		return spec.Found(law, "shape", "%v does not have the shape %v permuted by %v", got, shape, perm)
	}
	offsets, err := table(modes)
	if err != nil {
		return tooLarge(law)
	}
	source := make([]int, len(shape))
	for rest, offset := range offsets {
		for k, m := range modes {
			source[perm[k]], rest = rest%m.Extent, rest/m.Extent
		}
		want := 0
		for axis, index := range source {
			want = want*shape[axis] + index
		}
		if offset != want {
			return spec.Found(law, "element", "%v finds the element %v at offset %d, but it is stored at %d",
				got, source, offset, want)
		}
	}
	return nil
}
