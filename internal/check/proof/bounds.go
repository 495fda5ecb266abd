package proof

import (
	"iter"
	"math/bits"

	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Extent is how deep and how wide a tree is.
type Extent struct {
	Depth, FanOut int
	// Busiest is a rank that sends FanOut times.
	Busiest model.Rank
}

// Measure finds the extent of a tree whose steps lead away from the root and are in causal order.
// Steps that name a rank outside the members are left out.
func Measure(members model.Members, steps iter.Seq[model.Step]) Extent {
	extent := Extent{Busiest: members.RankAt(0)}
	nodes := make([]struct{ depth, sends int32 }, members.Len())
	for step := range steps {
		from, fromOK := members.IndexOf(step.From)
		to, toOK := members.IndexOf(step.To)
		if !fromOK || !toOK {
			continue
		}
		nodes[to].depth = nodes[from].depth + 1
		extent.Depth = max(extent.Depth, int(nodes[to].depth))
		nodes[from].sends++
		if int(nodes[from].sends) > extent.FanOut {
			extent.FanOut, extent.Busiest = int(nodes[from].sends), step.From
		}
	}
	return extent
}

// FanOut checks tiling/fan-out for fanout:K on a shape.
func FanOut(sizes []int, k int, got Extent) spec.Findings {
	if bound := max(k, activeDims(sizes)); got.FanOut > bound {
		return spec.Found(spec.TilingFanOut, "wide", "rank %d sends to %d ranks, but fanout:%d on %s allows %d",
			got.Busiest, got.FanOut, k, shapeText(sizes), bound)
	}
	return nil
}

// BlockDepth checks tiling/depth for block on a shape.
func BlockDepth(sizes []int, got Extent) spec.Findings {
	if want := activeDims(sizes); got.Depth != want {
		return spec.Found(spec.TilingDepth, "block", "the tree is %d deep, but block on %s is %d deep",
			got.Depth, shapeText(sizes), want)
	}
	return nil
}

// BisectionDepth checks tiling/depth for bisection on a shape.
func BisectionDepth(sizes []int, got Extent) spec.Findings {
	bound := 0
	for _, size := range sizes {
		bound += ceilLog2(size)
	}
	if got.Depth > bound {
		return spec.Found(spec.TilingDepth, "bisection", "the tree is %d deep, but bisection on %s allows %d",
			got.Depth, shapeText(sizes), bound)
	}
	return nil
}

// LogarithmicDepth checks claim/logarithmic-depth on a shape.
func LogarithmicDepth(sizes []int, got Extent) spec.Findings {
	if members := geometry.Volume(sizes); got.Depth > ceilLog2(members) {
		return spec.Found(spec.ClaimLogarithmicDepth, "deep", "the tree over %s is %d deep, though ceil(log2 %d) is %d",
			shapeText(sizes), got.Depth, members, ceilLog2(members))
	}
	return nil
}

func activeDims(sizes []int) int {
	active := 0
	for _, size := range sizes {
		if size > 1 {
			active++
		}
	}
	return active
}

func ceilLog2(n int) int { return bits.Len(uint(n - 1)) }
