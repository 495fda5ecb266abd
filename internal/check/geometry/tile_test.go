package geometry

import (
	"errors"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// dividing finds a point by dividing by each stride in turn, and never refuses.
type dividing struct{ model.Tile }

func (d dividing) PointOf(rank model.Rank) (model.Point, error) {
	point, rest := model.Point{}, int(rank-d.Root())
	for _, stride := range d.Strides() {
		point, rest = append(point, rest/stride), rest%stride
	}
	return point, nil
}

func TestTileCheckersCatchFaultsAndPassOtherSpellings(t *testing.T) {
	tile := func(text string) model.Tile { return testkit.Must(model.ParseTile(text)) }
	grid, evens, refusal := tile("2x4"), Selection{1, 0, 4, 2}, errors.New("no")
	for i, c := range []struct {
		got  spec.Findings
		want spec.Kind
	}{
		{RoundTrip(tile("3x2:2x3"), tile("3x2:2x3")), ""},
		{RoundTrip(grid, dividing{grid}), "stranger"},
		{RoundTrip(grid, tile("2x4:1x2")), "rank"},
		{Select(grid, evens, tile("4:2"), nil), ""},
		{Select(grid, evens, tile("2x2:4x1"), nil), "member"},
		{Select(grid, evens, tile("2x1:4x2"), nil), "count"},
		{Select(grid, evens, grid, refusal), "refused"},
		{Select(grid, Selection{1, 0, 5, 1}, grid, nil), "accepted"},
		{Select(grid, Selection{1, 0, 4, 0}, grid, refusal), ""},
		{Reshape(grid, tile("8")), ""},
		{Reshape(grid, tile("4x2:1x4")), "member"},
	} {
		if (c.got == nil) != (c.want == "") || c.got != nil && c.got[0].Kind != c.want {
			t.Errorf("case %d: got %v, want kind %q", i, c.got, c.want)
		}
	}
}

// lenient also finds a point for one rank that is no member.
type lenient struct {
	model.Tile
	stranger model.Rank
}

func (l lenient) PointOf(rank model.Rank) (model.Point, error) {
	if rank == l.stranger {
		return model.Point{0}, nil
	}
	return l.Tile.PointOf(rank)
}

func TestRoundTripTriesBothNeighbours(t *testing.T) {
	pair := testkit.Must(model.ParseTile("2+5"))
	for _, stranger := range []model.Rank{4, 7} {
		if RoundTrip(pair, lenient{pair, stranger}) == nil {
			t.Errorf("a point for rank %d is missed", stranger)
		}
	}
}

func TestSelectAgreesWithTheVectors(t *testing.T) {
	type vector struct {
		Tile model.Tile
		Selection
		Result *model.Tile
	}
	far := testkit.Must(model.ParseTile("1:4611686018427387903"))
	half := testkit.Must(model.ParseTile("1:2305843009213693952"))
	for _, v := range append(testkit.Vectors[vector](t, "tile/select.jsonl"),
		vector{far, Selection{0, 0, 1, 1}, &model.Tile{}}, vector{half, Selection{0, 0, 1, 2}, nil},
		vector{far, Selection{1, 0, 1, 1}, nil}) {
		refused := Select(v.Tile, v.Selection, model.Tile{}, errors.New("no"))
		if (refused == nil) != (v.Result == nil) || v.Result != nil && Select(v.Tile, v.Selection, *v.Result, nil) != nil {
			t.Errorf("%+v is misjudged", v)
		}
	}
}
