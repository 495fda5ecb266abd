package geometry

import (
	"slices"

	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/spec"
)

// lanesOf lists the lanes of a mask. The warp checkers take a tile as its mask, and a lane's rank in
// the tile is its place in this list.
func lanesOf(tile mesh.Mask) (lanes []mesh.Lane) {
	for lane := range mesh.Lane(mesh.WarpSize) {
		if tile>>lane&1 == 1 {
			lanes = append(lanes, lane)
		}
	}
	return lanes
}

// WarpPartition checks warp/partition on one answer, which is tiles in any order or a refusal.
func WarpPartition(parent mesh.Mask, width int, got []mesh.Mask, refusal error) spec.Findings {
	law, lanes := spec.WarpPartition, lanesOf(parent)
	lawful := slices.Contains([]int{4, 8, 16, 32}, width) && width <= len(lanes)
	switch {
	case lawful == (refusal != nil):
		return wrongVerdict(law, refusal, "cutting %d lanes into tiles of %d", len(lanes), width)
	case !lawful:
		return nil
	case len(got) != len(lanes)/width:
		return spec.Found(law, "count", "%d lanes make %d tiles of %d, not %d", len(lanes), len(lanes)/width, width, len(got))
	}
	for want := range slices.Chunk(lanes, width) {
		if !slices.ContainsFunc(got, func(tile mesh.Mask) bool { return slices.Equal(lanesOf(tile), want) }) {
			return spec.Found(law, "lanes", "no tile is exactly lanes %d to %d", want[0], want[width-1])
		}
	}
	return nil
}

// wrongVerdict is for a lawful call that was refused, or an unlawful one that was not.
func wrongVerdict(law spec.Law, refusal error, call string, args ...any) spec.Findings {
	if refusal == nil {
		return spec.Found(law, "accepted", call+" must be refused", args...)
	}
	return spec.Found(law, "refused", call+" is lawful, but is refused: %v", append(args, refusal)...)
}

// WarpShuffle checks warp/shuffle on every lane of a tile. Source gives the lane that a lane reads.
func WarpShuffle(tile mesh.Mask, shuffle mesh.Shuffle, operand int,
	source func(mesh.Lane) (mesh.Lane, error),
) spec.Findings {
	lanes := lanesOf(tile)
	for rank, lane := range lanes {
		from, known := map[mesh.Shuffle]int{
			mesh.Xor: rank ^ operand, mesh.Up: rank - operand, mesh.Down: rank + operand,
		}[shuffle]
		if from < 0 || from >= len(lanes) {
			from = rank
		}
		got, refusal := source(lane)
		if lawful := known && operand >= 0 && operand < len(lanes); lawful == (refusal != nil) {
			return wrongVerdict(spec.WarpShuffle, refusal, "%s by %d at width %d", shuffle, operand, len(lanes))
		}
		if refusal == nil && got != lanes[from] {
			return spec.Found(spec.WarpShuffle, "source", "in %s by %d at width %d, lane %d reads lane %d, not lane %d",
				shuffle, operand, len(lanes), lane, got, lanes[from])
		}
	}
	return nil
}

// WarpBallot checks warp/ballot. Bit r of a ballot is the vote of the lane of rank r in the tile.
func WarpBallot(tile, votes mesh.Mask, got uint32) spec.Findings {
	var want uint32
	for rank, lane := range lanesOf(tile) {
		want |= uint32(votes) >> lane & 1 << rank
	}
	if got != want {
		return spec.Found(spec.WarpBallot, "bits", "of the votes %#x, the tile %#x gets %#x, not %#x", votes, tile, got, want)
	}
	return nil
}
