package geometry

import (
	"cmp"
	"slices"

	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

// LayoutRefusal checks layout/answers on a call that was refused. Refusing is always safe, so
// without this law an implementation that refused everything would pass. An answer is owed only
// where CuTe's own conditions hold: the arguments are in range, no modes overlap, and the indices
// at which modes begin and end all divide one another.
func LayoutRefusal(call layout.Call, why string) spec.Findings {
	if q, err := newLayoutQuestion(call); err != nil || !q.owed() {
		return nil
	}
	return spec.Found(spec.LayoutAnswers, "refused", "%v has an answer, but is refused: %s", call, why)
}

func (q layoutQuestion) owed() bool {
	switch q.op {
	case layout.OpCrd2Idx:
		_, inside := indexAt(q.a.Shape(), q.coordinate)
		return inside
	case layout.OpComplement:
		return stacks(q.a.Modes()) && q.n <= maxTable
	case layout.OpRightInverse:
		return stacks(q.a.Modes()) && injective(q.ofA)
	case layout.OpComposition:
		return slices.Max(q.ofB) < len(q.ofA) && linesUp(indexEdges(q.a), q.b)
	case layout.OpLogicalDivide:
		_, err := divided(q.ofA, q.ofB)
		return err == nil && injective(q.ofB) && linesUp(indexEdges(q.a), q.b)
	case layout.OpLogicalProduct:
		_, err := multiplied(q.ofA, q.ofB)
		return err == nil && stacks(q.a.Modes()) && linesUp(gapEdges(q.a), q.b)
	}
	return true
}

func injective(offsets []int) bool { return len(distinctOffsets(offsets)) == len(offsets) }

// byStride returns the modes that move the offset, smallest stride first.
func byStride(modes []layout.Mode) []layout.Mode {
	modes = slices.DeleteFunc(modes, func(m layout.Mode) bool { return m.Extent == 1 || m.Stride == 0 })
	slices.SortFunc(modes, func(a, b layout.Mode) int { return cmp.Compare(a.Stride, b.Stride) })
	return modes
}

// stacks reports whether each stride is a multiple of all that the smaller ones span.
func stacks(modes []layout.Mode) bool {
	span := 1
	for _, m := range byStride(modes) {
		if m.Stride%span != 0 {
			return false
		}
		span = m.Extent * m.Stride
	}
	return true
}

// indexEdges lists the indices at which a layout's modes end.
func indexEdges(l layout.Layout) (edges []int) {
	edge := 1
	for _, m := range l.Modes() {
		edge *= m.Extent
		edges = append(edges, edge)
	}
	return edges
}

// gapEdges is indexEdges for the complement of a layout that stacks.
func gapEdges(l layout.Layout) (edges []int) {
	filled := 1
	for _, m := range byStride(l.Modes()) {
		edges = append(edges, m.Stride/filled)
		filled *= m.Extent
	}
	return edges
}

// linesUp reports whether b stacks, and its modes begin and end in step with some edges.
func linesUp(edges []int, b layout.Layout) bool {
	for _, m := range b.Modes() {
		for _, end := range []int{m.Stride, m.Extent * m.Stride} {
			if slices.ContainsFunc(edges, func(edge int) bool { return end%edge != 0 && edge%end != 0 }) {
				return false
			}
		}
	}
	return stacks(b.Modes())
}

// LayoutRefines checks the part of layout/composition that depends on spelling: that the result is
// b's shape with some extents cut into factors.
func LayoutRefines(b, got layout.Layout) spec.Findings {
	if refines(got.Shape(), b.Shape()) {
		return nil
	}
	return spec.Found(spec.LayoutComposition, "shape", "the shape %v does not refine %v", got.Shape(), b.Shape())
}

func refines(fine, coarse layout.Tuple) bool {
	if len(coarse.Items()) == 0 {
		return Volume(fine.Flat()) == coarse.Flat()[0]
	}
	return slices.EqualFunc(fine.Items(), coarse.Items(), refines)
}
