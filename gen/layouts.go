package gen

import (
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/model/layout"
)

// Layouts draws layouts of at most maxSize elements, flat and nested: compact, permuted, with gaps,
// with modes of extent 1 or stride 0, and with strides that follow no rule.
func Layouts(maxSize int) *rapid.Generator[layout.Layout] {
	extents := rapid.SliceOfN(rapid.SampledFrom([]int{2, 4, 3, 1, 2, 8, 6, 5, 16, 12}), 1, 4)
	return rapid.Custom(func(t *rapid.T) layout.Layout {
		var modes []layout.Mode
		room := maxSize
		for _, extent := range extents.Draw(t, "extents") {
			modes = append(modes, layout.Mode{Extent: min(extent, room)})
			room /= min(extent, room)
		}
		style, stride := rapid.IntRange(0, 3).Draw(t, "style"), 1
		for _, k := range rapid.Permutation(slices.Collect(upTo(len(modes)))).Draw(t, "order") {
			switch style {
			case 1, 2:
				stride *= rapid.IntRange(1, 3).Draw(t, "gap")
			case 3:
				stride = rapid.IntRange(0, 12).Draw(t, "stride")
			}
			modes[k].Stride = stride
			stride *= modes[k].Extent
		}
		return nestModes(t, modes)
	})
}

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); {
			i++
		}
	}
}

// nestModes brackets some runs of modes.
func nestModes(t *rapid.T, modes []layout.Mode) layout.Layout {
	l := must(layout.FromModes(modes...))
	for len(l.Parts()) > 1 && rapid.IntRange(0, 2).Draw(t, "nested") == 2 {
		parts := l.Parts()
		at := rapid.IntRange(0, len(parts)-2).Draw(t, "at")
		l = must(layout.Join(slices.Replace(parts, at, at+2, must(layout.Join(parts[at:at+2]...)))...))
	}
	return l
}

// LayoutCalls draws calls of the given operations, or of all, on layouts of at most maxSize
// elements. Indices and coordinates are in range, the B of a composition stays below size(A), and
// the B of a divide tiles A exactly. Even so, many calls have no answer and must be refused.
func LayoutCalls(maxSize int, ops ...layout.Op) *rapid.Generator[layout.Call] {
	if len(ops) == 0 {
		ops = layout.Ops()
	}
	layouts, factors := Layouts(maxSize), Layouts(min(maxSize, 12))
	return rapid.Custom(func(t *rapid.T) layout.Call {
		op, a := rapid.SampledFrom(ops).Draw(t, "op"), layouts.Draw(t, "a")
		call, index := layout.Call{Op: op, A: a.String()}, rapid.IntRange(0, a.Size()-1)
		switch op {
		case layout.OpEval:
			call.N = new(index.Draw(t, "index"))
		case layout.OpIdx2Crd:
			call.A, call.N = must(layout.Compact(a.Shape())).String(), new(index.Draw(t, "index"))
		case layout.OpCrd2Idx:
			call.B = drawCoordinate(t, a.Shape(), false).String()
		case layout.OpComplement:
			call.N = new(rapid.IntRange(1, 2*a.Cosize()).Draw(t, "cotarget"))
		case layout.OpLogicalProduct:
			call.B = factors.Draw(t, "b").String()
		case layout.OpLogicalDivide:
			call.B = drawTiler(t, a.Size()).String()
		case layout.OpComposition:
			if rapid.Bool().Draw(t, "tiler") {
				call.B = drawTiler(t, a.Size()).String()
			} else {
				call.B = drawBelow(t, a.Size()).String()
			}
		}
		return call
	})
}

// drawCoordinate now and then gives one number for a whole nested mode.
func drawCoordinate(t *rapid.T, shape layout.Tuple, inner bool) layout.Tuple {
	items := shape.Items()
	if len(items) == 0 || inner && rapid.Bool().Draw(t, "whole") {
		return layout.Int(rapid.IntRange(0, must(layout.Compact(shape)).Size()-1).Draw(t, "digit"))
	}
	for i, item := range items {
		items[i] = drawCoordinate(t, item, true)
	}
	return layout.List(items...)
}

// drawFactors cuts size into compact modes of extent above 1.
func drawFactors(t *rapid.T, size int) (modes []layout.Mode) {
	for stride := 1; stride < size; {
		extent := rapid.IntRange(2, min(size/stride, 8)).Draw(t, "factor")
		for size/stride%extent != 0 {
			extent++
		}
		modes, stride = append(modes, layout.Mode{Extent: extent, Stride: stride}), stride*extent
	}
	return modes
}

// drawTiler takes some factors of size, in any order.
func drawTiler(t *rapid.T, size int) layout.Layout {
	modes := rapid.Permutation(append(drawFactors(t, size), layout.Mode{Extent: 1, Stride: 1})).Draw(t, "order")
	return nestModes(t, modes[:rapid.IntRange(1, len(modes)).Draw(t, "kept")])
}

// drawBelow draws any layout whose offsets are below limit.
func drawBelow(t *rapid.T, limit int) layout.Layout {
	modes, room := make([]layout.Mode, rapid.IntRange(1, 3).Draw(t, "modes")), limit-1
	for k := range modes {
		extent := min(rapid.SampledFrom([]int{3, 2, 4, 6, 5, 1}).Draw(t, "extent"), room+1)
		most := min(room/max(extent-1, 1), 16)
		modes[k] = layout.Mode{Extent: extent, Stride: rapid.IntRange(1, most+1).Draw(t, "stride") % (most + 1)}
		room -= (extent - 1) * modes[k].Stride
	}
	return nestModes(t, modes)
}

// SmallLayouts lists 1:0 and every flat layout of up to maxModes modes, with extents from 2 to
// maxExtent and strides from 0 to maxStride, fewest modes first.
func SmallLayouts(maxModes, maxExtent, maxStride int) []layout.Layout {
	lists := [][]layout.Mode{nil}
	for i := 0; i < len(lists) && len(lists[i]) < maxModes; i++ {
		for extent := 2; extent <= maxExtent; extent++ {
			for stride := range maxStride + 1 {
				lists = append(lists, append(slices.Clip(lists[i]), layout.Mode{Extent: extent, Stride: stride}))
			}
		}
	}
	layouts := make([]layout.Layout, len(lists))
	for i, modes := range lists {
		layouts[i] = must(layout.FromModes(modes...))
	}
	return layouts
}

// SmallerLayouts yields simpler layouts, for [Shrink]: flatter, then with fewer modes, then with
// smaller extents and strides.
func SmallerLayouts(l layout.Layout) iter.Seq[layout.Layout] {
	var smaller []layout.Layout
	modes := l.Modes()
	replace := func(k int, with ...layout.Mode) {
		smaller = append(smaller, must(layout.FromModes(slices.Concat(modes[:k], with, modes[k+1:])...)))
	}
	if flat := must(layout.FromModes(modes...)); flat.String() != l.String() {
		smaller = append(smaller, flat)
	}
	for k := range modes {
		if len(modes) > 1 {
			replace(k)
		}
	}
	for k, m := range modes {
		for extent := range towards(1, m.Extent) {
			replace(k, layout.Mode{Extent: extent, Stride: m.Stride})
		}
		for stride := range towards(0, m.Stride) {
			replace(k, layout.Mode{Extent: m.Extent, Stride: stride})
		}
	}
	return slices.Values(smaller)
}

// SmallerLayoutCalls yields simpler calls, for [Shrink]. They keep to the ranges of [LayoutCalls].
func SmallerLayoutCalls(call layout.Call) iter.Seq[layout.Call] {
	var smaller []layout.Call
	if b, err := layout.Parse(call.B); err == nil && call.Op != layout.OpCrd2Idx {
		for less := range SmallerLayouts(b) {
			smaller = append(smaller, layout.Call{Op: call.Op, A: call.A, B: less.String()})
		}
	}
	if a, err := layout.Parse(call.A); err == nil {
		for less := range SmallerLayouts(a) {
			if call.Op == layout.OpIdx2Crd {
				less = must(layout.Compact(less.Shape()))
			}
			if less.Size() < a.Size() || len(less.Modes()) < len(a.Modes()) || call.Op != layout.OpIdx2Crd {
				smaller = append(smaller, layout.Call{Op: call.Op, A: less.String(), B: call.B, N: call.N})
			}
		}
	}
	if call.N != nil {
		for n := range towards(0, *call.N) {
			smaller = append(smaller, layout.Call{Op: call.Op, A: call.A, B: call.B, N: &n})
		}
	}
	return slices.Values(slices.DeleteFunc(smaller, func(c layout.Call) bool { return !callInRange(c) }))
}

func callInRange(call layout.Call) bool {
	a, aErr := layout.Parse(call.A)
	b, bErr := layout.Parse(call.B)
	switch call.Op {
	case layout.OpEval, layout.OpIdx2Crd, layout.OpCrd2Idx:
		_, err := layout.Apply(call)
		return err == nil
	case layout.OpComplement:
		return call.N == nil || *call.N > 0
	case layout.OpComposition:
		return aErr == nil && bErr == nil && b.Cosize() <= a.Size()
	case layout.OpLogicalDivide:
		_, err := layout.LogicalDivide(must(layout.Compact(layout.Int(a.Size()))), b)
		return aErr == nil && bErr == nil && err == nil
	}
	return true
}

// CarelessComposition is a planted fault: composition as the usual Python reference has it. It
// composes each mode of b alone and rounds where it should refuse, so it can return a wrong layout
// and no error. It reports false where the reference's one assertion fails.
//
// Deprecated: it only serves to test tilecheck's own checkers, and was not meant for other programs.
func CarelessComposition(a, b layout.Layout) (layout.Layout, bool) {
	if len(b.Shape().Items()) == 0 {
		return carelessMode(layout.Coalesce(a).Modes(), b.Modes()[0])
	}
	parts := b.Parts()
	for i, part := range parts {
		var ok bool
		parts[i], ok = CarelessComposition(a, part)
		if !ok {
			return layout.Layout{}, false
		}
	}
	joined, err := layout.Join(parts...)
	return joined, err == nil
}

func carelessMode(a []layout.Mode, rest layout.Mode) (layout.Layout, bool) {
	var pieces []layout.Mode
	for _, m := range a[:len(a)-1] {
		if rest.Stride == 0 {
			break
		}
		if m.Extent%rest.Stride != 0 && rest.Stride%m.Extent != 0 {
			return layout.Layout{}, false
		}
		if taken := min(m.Extent/rest.Stride, rest.Extent); taken > 1 {
			pieces = append(pieces, layout.Mode{Extent: taken, Stride: rest.Stride * m.Stride})
			rest.Extent /= taken
		}
		rest.Stride = (rest.Stride-1)/m.Extent + 1
	}
	if rest.Extent > 1 || len(pieces) == 0 {
		pieces = append(pieces, layout.Mode{Extent: rest.Extent, Stride: rest.Stride * a[len(a)-1].Stride})
	}
	result, err := layout.FromModes(pieces...)
	return result, err == nil
}
