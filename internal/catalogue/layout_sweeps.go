package catalogue

import (
	"iter"
	"slices"
	"sync"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model/layout"
)

func layoutSweeps() []sweep.Sweep {
	sweeps := []sweep.Sweep{
		LayoutShapeLaws().Sampled("random layouts up to 256 elements", 500, LayoutPairs(256)),
		smallCompositions(),
		everySmallPadding(),
	}
	// Each operation has a sweep of its own, so that a law's count of cases is of cases that bear on it.
	for _, ops := range [][]layout.Op{
		{layout.OpEval, layout.OpIdx2Crd, layout.OpCrd2Idx}, {layout.OpCoalesce}, {layout.OpComposition},
		{layout.OpComplement}, {layout.OpRightInverse}, {layout.OpLogicalDivide}, {layout.OpLogicalProduct},
	} {
		property := LayoutAlgebraLaws(ops...)
		property.Laws = property.Laws[:1]
		sweeps = append(sweeps, property.Sampled("random layouts up to 256 elements", 500, LayoutCalls(256, ops...)))
	}
	answers := LayoutAlgebraLaws()
	return append(sweeps, answers.Sampled("random layouts up to 256 elements", 1000, LayoutCalls(256)))
}

func smallCompositions() sweep.Sweep {
	const units = 16
	layouts := sync.OnceValue(func() []layout.Layout { return gen.SmallLayouts(2, 4, 4) })
	return LayoutAlgebraLaws(layout.OpComposition).Exhaustive("pairs of layouts",
		"every A and B of up to 2 modes, extents 2 to 4 and strides 0 to 4, with B below size(A)", units,
		func(unit int) iter.Seq[LayoutCall] {
			return func(yield func(LayoutCall) bool) {
				all := layouts()
				for _, a := range all[unit*len(all)/units : (unit+1)*len(all)/units] {
					for _, b := range all {
						if b.Cosize() <= a.Size() &&
							!yield(LayoutCall{layout.Call{Op: layout.OpComposition, A: a.String(), B: b.String()}}) {
							return
						}
					}
				}
			}
		})
}

func everySmallPadding() sweep.Sweep {
	const side, tileSide = 9, 4
	return PaddedLaws().Exhaustive("padded matrices", "every matrix up to 9x9, in every tile up to 4x4", side,
		func(unit int) iter.Seq[PaddedCase] {
			var cases []PaddedCase
			for cols := 1; cols <= side; cols++ {
				for tile := range tileSide * tileSide {
					cases = append(cases, PaddedCase{layout.Shape2D{Rows: unit + 1, Cols: cols},
						layout.Shape2D{Rows: tile/tileSide + 1, Cols: tile%tileSide + 1}})
				}
			}
			return slices.Values(cases)
		})
}
