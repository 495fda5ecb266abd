package conformance

import (
	"errors"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func reshapeTopic() *topic {
	return &topic{
		name: "reshape", laws: []spec.Law{spec.TileReshape}, answer: answerReshape, judge: judge.reshape,
		small: smallReshapes, sample: sampleReshape, samples: 1000, simpler: simplerReshapes, everyday: everydayReshapes,
	}
}

func reshapeOf(tile model.Tile, limit int) Request {
	return Request{Type: "reshape", Tile: &tile, Limit: &limit}
}

func answerReshape(r Request) (Answer, error) {
	if r.Limit == nil {
		return nil, errors.New(`"limit" is missing`)
	}
	tile, err := r.Tile.Reshape(*r.Limit)
	return Answer{"tile": tile}, err
}

func (j judge) reshape(r Request, reply *adapter.Reply) spec.Findings {
	return j.tileAnswer(r, reply, spec.TileReshape, func(got model.Tile) spec.Findings {
		return geometry.Reshape(*r.Tile, got)
	})
}

func smallReshapes(h hello) iter.Seq[Request] {
	var all []Request
	for tile := range smallTiles(h, 12, 24, 2049) {
		for _, limit := range []int{2, 3, 4} {
			all = append(all, reshapeOf(tile, limit))
		}
	}
	return slices.Values(all)
}

func sampleReshape(h hello, d dice) Request {
	return reshapeOf(d.tile(h), pick(d, 2, 2, 3, 4, 8, 16, 32, 2+d.IntN(20)))
}

func simplerReshapes(_ hello, r Request) iter.Seq[Request] {
	return func(yield func(Request) bool) {
		for tile := range simplerTiles(*r.Tile) {
			if !yield(reshapeOf(tile, *r.Limit)) || !yield(reshapeOf(tile, 2)) || !yield(reshapeOf(tile, 3)) {
				return
			}
		}
		for limit := 2; limit < min(*r.Limit, 64) && yield(reshapeOf(*r.Tile, limit)); {
			limit++
		}
	}
}
