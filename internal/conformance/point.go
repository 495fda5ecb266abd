package conformance

import (
	"errors"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func pointTopic() *topic {
	return &topic{
		name: "point", laws: []spec.Law{spec.TileRoundTrip},
		answer: answerPoint, judge: judge.point, flaw: pointFlaw, validate: validatePoint,
		small: smallPoints, sample: samplePoint, samples: 1000, simpler: simplerPoints, everyday: everydayPoints,
	}
}

func pointOf(tile model.Tile, rank model.Rank) Request {
	return Request{Type: "point", Tile: &tile, Rank: new(max(rank, 0))}
}

func validatePoint(r Request) error {
	if r.Rank == nil {
		return errors.New(`"rank" is missing`)
	}
	return nil
}

func answerPoint(r Request) (Answer, error) {
	if err := validatePoint(r); err != nil {
		return nil, err
	}
	point, err := r.Tile.PointOf(*r.Rank)
	index, _ := r.Tile.IndexOf(*r.Rank)
	return Answer{"point": append([]int{}, point...), "index": index}, err
}

func pointFlaw(r Request) string {
	if r.Group().Has(*r.Rank) {
		return ""
	}
	return "a rank that is no member"
}

// point works forwards from the answer, which needs no search, and so does not rest on the model's.
func (judge) point(r Request, reply *adapter.Reply) spec.Findings {
	if r.flaw() != "" {
		return spec.Found(spec.TileRoundTrip, "stranger", "rank %d is not in %v, but is not refused", *r.Rank, r.Tile)
	}
	point, index := adapter.ListOf(reply, reply.Get("point"), reply.Whole), reply.Whole(reply.Get("index"))
	if rank, err := r.Tile.RankOf(point); err != nil || rank != *r.Rank {
		return spec.Found(spec.TileRoundTrip, "point", "rank %d of %v is at %v, not at %v",
			*r.Rank, r.Tile, must(r.Tile.PointOf(*r.Rank)), point)
	}
	want := 0
	for d, size := range r.Tile.Sizes() {
		want = want*size + point[d]
	}
	if index != want {
		return spec.Found(spec.TileRoundTrip, "index", "rank %d of %v has the index %d, not %d", *r.Rank, r.Tile, want, index)
	}
	return nil
}

// pointsOf asks for each member, and for the ranks beside it.
func pointsOf(tile model.Tile) []Request {
	var ranks model.RankSet
	for rank := range tile.All() {
		ranks.AddRange(max(rank-1, 0), rank+1)
	}
	var all []Request
	for rank := range ranks.All() {
		all = append(all, pointOf(tile, rank))
	}
	return all
}

func smallPoints(h hello) iter.Seq[Request] {
	var all []Request
	for tile := range smallTiles(h, 6, 12, 0) {
		all = append(all, pointsOf(tile)...)
	}
	return slices.Values(all)
}

func samplePoint(h hello, d dice) Request {
	tile := d.tile(h)
	rank := pick(d, highest(tile), tile.RankAt(model.Index(d.IntN(tile.Len()))), tile.RankAt(model.Index(d.IntN(tile.Len()))))
	if d.IntN(3) == 0 {
		rank += model.Rank(pick(d, append(tile.Strides(), -1, 1, tile.Len(), 1<<32)...))
	}
	return pointOf(tile, rank)
}

func simplerPoints(_ hello, r Request) iter.Seq[Request] {
	return func(yield func(Request) bool) {
		for tile := range concat(simplerTiles(*r.Tile), slices.Values([]model.Tile{*r.Tile})) {
			candidates := []Request{pointOf(tile, *r.Rank-r.Tile.Root()+tile.Root()), pointOf(tile, highest(tile))}
			for _, carry := range carriers {
				if rank, ok := carry(*r.Rank, *r.Tile, tile); ok {
					candidates = append(candidates, pointOf(tile, rank))
				}
			}
			if tile.Len() <= 12 {
				candidates = append(candidates, pointsOf(tile)...)
			}
			for _, candidate := range candidates {
				if !yield(candidate) {
					return
				}
			}
		}
	}
}
