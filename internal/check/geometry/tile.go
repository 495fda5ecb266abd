// Package geometry checks the laws of tiles, layouts, meshes and warps, by listing what each should hold.
package geometry

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// points yields a tile's points and ranks in coordinate order, from the definition alone.
// The point is reused between iterations.
func points(tile model.Tile) iter.Seq2[model.Point, model.Rank] {
	return func(yield func(model.Point, model.Rank) bool) {
		sizes, strides := tile.Sizes(), tile.Strides()
		point := make(model.Point, len(sizes))
		for {
			rank := tile.Root()
			for d, i := range point {
				rank += model.Rank(i * strides[d])
			}
			if !yield(point, rank) {
				return
			}
			d := len(point) - 1
			for ; d >= 0 && point[d] == sizes[d]-1; d-- {
				point[d] = 0
			}
			if d < 0 {
				return
			}
			point[d]++
		}
	}
}

func ranksOf(tile model.Tile) []model.Rank {
	ranks := make([]model.Rank, 0, tile.Len())
	for _, rank := range points(tile) {
		ranks = append(ranks, rank)
	}
	return ranks
}

// Addressing converts between the points and the ranks of one tile. [model.Tile] is one.
type Addressing interface {
	RankOf(model.Point) (model.Rank, error)
	PointOf(model.Rank) (model.Point, error)
}

// RoundTrip checks tile/round-trip on every member of a tile, and that the ranks just beside the
// members are refused.
func RoundTrip(tile model.Tile, got Addressing) spec.Findings {
	members := model.Ranks(ranksOf(tile)...)
	for point, rank := range points(tile) {
		if back, err := got.RankOf(slices.Clone(point)); err != nil || back != rank {
			return spec.Found(spec.TileRoundTrip, "rank", "the point %v of %v is rank %d, but rankOf gives %v",
				point, tile, rank, answerOr(back, err))
		}
		if back, err := got.PointOf(rank); err != nil || !slices.Equal(back, point) {
			return spec.Found(spec.TileRoundTrip, "point", "rank %d of %v is at %v, but pointOf gives %v",
				rank, tile, point, answerOr(back, err))
		}
		for _, beside := range []model.Rank{rank - 1, rank + 1} {
			if members.Contains(beside) {
				continue
			}
			if back, err := got.PointOf(beside); err == nil {
				return spec.Found(spec.TileRoundTrip, "stranger", "rank %d is not in %v, but pointOf gives %v",
					beside, tile, back)
			}
		}
	}
	return nil
}

func answerOr(answer any, err error) any {
	if err != nil {
		return "an error: " + err.Error()
	}
	return answer
}

// Selection is the arguments of [model.Tile.Select].
type Selection struct {
	Dim   int `json:"dim"`
	Begin int `json:"begin"`
	End   int `json:"end"`
	Step  int `json:"step"`
}

// Select checks tile/select on one answer, which is a tile or a refusal. Unlawful arguments must be
// refused, and lawful ones must not be.
func Select(parent model.Tile, s Selection, got model.Tile, refusal error) spec.Findings {
	lawful := s.Dim >= 0 && s.Dim < parent.Dims() && s.Step > 0 &&
		s.Begin >= 0 && s.Begin < s.End && s.End <= parent.Sizes()[s.Dim] &&
		parent.Strides()[s.Dim] <= (model.RankLimit-1)/s.Step
	const call = "selecting %d:%d:%d in dimension %d of %v "
	switch {
	case !lawful && refusal == nil:
		return spec.Found(spec.TileSelect, "accepted", call+"must be refused, but gives %v",
			s.Begin, s.End, s.Step, s.Dim, parent, got)
	case lawful && refusal != nil:
		return spec.Found(spec.TileSelect, "refused", call+"is lawful, but is refused: %v",
			s.Begin, s.End, s.Step, s.Dim, parent, refusal)
	case !lawful:
		return nil
	}
	var want []model.Rank
	for point, rank := range points(parent) {
		if i := point[s.Dim]; i >= s.Begin && i < s.End && (i-s.Begin)%s.Step == 0 {
			want = append(want, rank)
		}
	}
	return sameMembers(spec.TileSelect, "selection", got, want)
}

// Reshape checks tile/reshape on one answer.
func Reshape(tile, got model.Tile) spec.Findings {
	return sameMembers(spec.TileReshape, "reshaped tile", got, ranksOf(tile))
}

func sameMembers(law spec.Law, what string, got model.Tile, want []model.Rank) spec.Findings {
	if got.Len() != len(want) {
		return spec.Found(law, "count", "the %s %v has %d members, but should have %d", what, got, got.Len(), len(want))
	}
	for i, rank := range ranksOf(got) {
		if rank != want[i] {
			return spec.Found(law, "member", "member %d of the %s %v is rank %d, but should be rank %d",
				i, what, got, rank, want[i])
		}
	}
	return nil
}

// Volume returns the number of members of a shape.
func Volume(sizes []int) int {
	members := 1
	for _, size := range sizes {
		members *= size
	}
	return members
}
