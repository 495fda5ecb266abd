package catalogue

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	maxFailureSetMembers = 12
	sweptTilingsText     = "block, bisection and " + sweptFanoutsText
	sweptFanoutsText     = "fanout:1,2,3,4,8"
)

func sweptTilings() []model.Tiling {
	return []model.Tiling{
		tiling.Block{}, tiling.Bisection{},
		tiling.Fanout(1), tiling.Fanout(2), tiling.Fanout(3), tiling.Fanout(4), tiling.Fanout(8),
	}
}

// plansOf lists the fault-free cases of one tile.
func plansOf(tile model.Tile, orders ...tiling.Order) []gen.Cast {
	var cases []gen.Cast
	for _, cut := range sweptTilings() {
		for _, order := range orders {
			cases = append(cases, gen.Cast{Tile: tile, Tiling: gen.Named{Tiling: cut}, Order: order})
		}
	}
	return cases
}

// withFailures yields a case under every failure set. Each is valid until the next.
func withFailures(c gen.Cast) iter.Seq[gen.Cast] {
	return func(yield func(gen.Cast) bool) {
		for c.Down = range gen.FailureSets(c.Tile) {
			if !yield(c) {
				return
			}
		}
	}
}

// only narrows a property to one law and to the tilings that the law speaks of.
func only(p sweep.Property[gen.Cast], law spec.Law, fanouts bool) (sweep.Property[gen.Cast], func(gen.Cast) bool) {
	p.Laws = []spec.Law{law}
	return p, func(c gen.Cast) bool {
		_, isFanout := c.Tiling.Tiling.(tiling.Fanout)
		return isFanout == fanouts
	}
}

func castSweeps() []sweep.Sweep {
	shapes := slices.Collect(gen.Shapes(maxShapeMembers))
	everyShape := func(p sweep.Property[gen.Cast], applies func(gen.Cast) bool, orders ...tiling.Order) sweep.Sweep {
		bound := fmt.Sprintf("every shape up to %d members, by %s", maxShapeMembers, sweptTilingsText)
		return p.Exhaustive("no rank down", bound, len(shapes), func(unit int) iter.Seq[gen.Cast] {
			return slices.Values(slices.DeleteFunc(plansOf(shapes[unit], orders...), func(c gen.Cast) bool {
				return applies != nil && !applies(c)
			}))
		})
	}
	var small []gen.Cast
	for tile := range gen.Shapes(maxFailureSetMembers) {
		small = append(small, plansOf(tile, tiling.BFS, tiling.DFS)...)
	}
	fanOut, ofFanouts := only(BoundLaws(), spec.TilingFanOut, true)
	depth, ofOthers := only(BoundLaws(), spec.TilingDepth, false)
	ofSplits := everyShape(TilingLaws(), nil, tiling.BFS)
	ofSplits.Qualify = func(result *spec.Result) {
		if result.Law == spec.TilingPure {
			result.Evidence = spec.Observed
			result.Bound = "two calls on " + result.Bound
		}
	}
	ofFanOut := everyShape(fanOut, ofFanouts, tiling.BFS)
	ofFanOut.Bound = fmt.Sprintf("every shape up to %d members, by %s", maxShapeMembers, sweptFanoutsText)
	ofDepth := everyShape(depth, ofOthers, tiling.BFS)
	ofDepth.Bound = fmt.Sprintf("every shape up to %d members, by block and bisection", maxShapeMembers)
	const sampled = "random casts up to 1,024 members"
	casts := gen.Casts(1024)
	return []sweep.Sweep{
		ofSplits,
		ofFanOut,
		ofDepth,
		everyShape(CastLaws(), nil, tiling.BFS, tiling.DFS),
		everyFailureSet(small, cast.Laws(model.Broadcast, cast.Ordered), streamsLawfully),
		everyFailureSet(small, []spec.Law{spec.CastConverge}, reversesLawfully),
		TilingLaws().Sampled(sampled, 1000, casts),
		fanOut.Sampled(sampled, 500, casts.Filter(ofFanouts)),
		depth.Sampled(sampled, 500, casts.Filter(ofOthers)),
		CastLaws().Sampled(sampled, 6000, casts),
		CastLaws().Sampled("clusters with dead hosts, racks and rails", 1000, gen.Clusters(1024)),
		JaggedLaw().Sampled(sampled, 1500, casts),
		ReshapeLaw().Sampled(sampled, 1500, casts),
		PlantedFaultLaw().Sampled(sampled, 500, casts),
	}
}
