package catalogue

import (
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/bounds"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// editedBlock is the block tiling with one mistake in each split.
type editedBlock func(sizes []int, split *model.Split)

func (edit editedBlock) Split(sizes []int) model.Split {
	split := tiling.Block{}.Split(sizes)
	edit(sizes, &split)
	return split
}

func (editedBlock) String() string { return "edited" }

func init() {
	gap := editedBlock(func(_ []int, s *model.Split) { s.Siblings = nil })
	for law, faulty := range map[spec.Law]editedBlock{
		spec.TilingCover:     gap,
		spec.TilingInclusion: func(_ []int, s *model.Split) { s.Siblings[0].Count++ },
		spec.TilingProgress:  func(sizes []int, s *model.Split) { s.Siblings, s.Anchor.Sizes = nil, slices.Clone(sizes) },
		spec.TilingAnchor:    func(_ []int, s *model.Split) { s.Anchor.Start = model.Point{3} },
		spec.TilingPure:      func([]int, *model.Split) { panic("out of memory") },
	} {
		plant(func(*testing.T) spec.Findings { return proof.Tiling(faulty, []int{4}) }, law)
	}
	plant(func(*testing.T) spec.Findings {
		return bounds.Check(tiling.Fanout(2), []int{8}, proof.Extent{FanOut: 3})
	},
		spec.TilingFanOut)
	plant(func(*testing.T) spec.Findings {
		return bounds.Check(tiling.Bisection{}, []int{8}, proof.Extent{Depth: 4})
	},
		spec.TilingDepth)

	for _, fault := range gen.Faults() {
		plant(func(*testing.T) spec.Findings {
			c := blockOver("3x4")
			c.Down = model.Ranks(5)
			broken, _ := fault.Plant(testkit.Must(c.Plan().Schedule()), 0)
			return cast.Contract(broken, cast.Ordered)
		}, fault.Law)
	}
	withGap := gen.Cast{Tile: tileOf("4"), Tiling: gen.Named{Tiling: gap}}
	plant(func(*testing.T) spec.Findings { return JaggedLaw().Check(withGap) }, spec.CastJagged)
	plant(func(*testing.T) spec.Findings { return ReshapeLaw().Check(withGap) }, spec.CastReshape)
	plant(func(*testing.T) spec.Findings {
		blind := func(model.Schedule, cast.Listing) spec.Findings { return nil }
		return plantedFaultLaw(blind).Check(blockOver("3x4"))
	}, spec.CheckerPlantedFault)
}
