package catalogue

import (
	"fmt"
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// TileCase is a tile and the arguments to select and reshape it with, lawful or not.
type TileCase struct {
	Tile      model.Tile         `json:"tile"`
	Selection geometry.Selection `json:"select"`
	Limit     int                `json:"limit"`
}

// Validate refuses a case that cannot be checked.
func (c TileCase) Validate() error {
	if c.Limit < 1 {
		return fmt.Errorf("the limit %d is not positive", c.Limit)
	}
	return model.CheckEnumerable(c.Tile.Len())
}

// TileCases draws tiles with selections, about one in five of them unlawful.
func TileCases(maxMembers int) *rapid.Generator[TileCase] {
	tiles := gen.Tiles(maxMembers)
	return rapid.Custom(func(t *rapid.T) TileCase {
		c := TileCase{Tile: tiles.Draw(t, "tile"), Limit: rapid.IntRange(1, 32).Draw(t, "limit")}
		s, size := &c.Selection, 1
		if c.Tile.Dims() > 0 {
			s.Dim = rapid.IntRange(0, c.Tile.Dims()-1).Draw(t, "dim")
			size = c.Tile.Sizes()[s.Dim]
		}
		s.Begin = rapid.IntRange(0, size-1).Draw(t, "begin")
		s.End = size - rapid.IntRange(0, size-s.Begin-1).Draw(t, "cut")
		s.Step = rapid.IntRange(1, size+1).Draw(t, "step")
		if rapid.IntRange(0, 4).Draw(t, "unlawful") == 4 {
			arguments := []*int{&s.Dim, &s.Begin, &s.End, &s.Step}
			*arguments[rapid.IntRange(0, 3).Draw(t, "argument")] = rapid.SampledFrom([]int{0, -1, size + 1}).Draw(t, "value")
		}
		return c
	})
}

// TileLaws is the tile/ laws.
func TileLaws() sweep.Property[TileCase] {
	return sweep.Property[TileCase]{
		Laws: []spec.Law{spec.TileRoundTrip, spec.TileSelect, spec.TileReshape},
		Check: func(c TileCase) spec.Findings {
			return slices.Concat(geometry.RoundTrip(c.Tile, c.Tile), checkSelect(c.Tile, c.Selection),
				checkReshape(c.Tile, c.Limit))
		},
		Smaller: func(c TileCase) iter.Seq[TileCase] {
			return func(yield func(TileCase) bool) {
				for tile := range gen.SmallerTiles(c.Tile) {
					if !yield(TileCase{tile, c.Selection, c.Limit}) {
						return
					}
				}
			}
		},
		Classes: func(c TileCase) gen.Classes { return gen.TileClasses(c.Tile) },
	}
}

func checkSelect(tile model.Tile, s geometry.Selection) spec.Findings {
	selected, err := tile.Select(s.Dim, s.Begin, s.End, s.Step)
	return geometry.Select(tile, s, selected, err)
}

func checkReshape(tile model.Tile, limit int) spec.Findings {
	reshaped, err := tile.Reshape(limit)
	if err != nil {
		return spec.Found(spec.TileReshape, "refused", "reshaping %v to %d is refused: %v", tile, limit, err)
	}
	return geometry.Reshape(tile, reshaped)
}

const (
	maxShapeMembers     = 256
	maxSelectionMembers = 16
)

func tileSweeps() []sweep.Sweep {
	shapes := slices.Collect(gen.Shapes(maxShapeMembers))
	whole, selections := TileLaws(), TileLaws()
	whole.Laws = []spec.Law{spec.TileRoundTrip, spec.TileReshape}
	selections.Laws = []spec.Law{spec.TileSelect}
	selections.Check = func(c TileCase) spec.Findings { return checkSelect(c.Tile, c.Selection) }
	small := slices.Collect(gen.Shapes(maxSelectionMembers))
	return []sweep.Sweep{
		whole.Exhaustive("tiles", fmt.Sprintf("every shape up to %d members, reshaped to 2 and to 6", maxShapeMembers),
			len(shapes), func(unit int) iter.Seq[TileCase] {
				return slices.Values([]TileCase{{Tile: shapes[unit], Limit: 2}, {Tile: shapes[unit], Limit: 6}})
			}),
		selections.Exhaustive("selections",
			fmt.Sprintf("every shape up to %d members, each argument from -1 to one too many", maxSelectionMembers),
			len(small), func(unit int) iter.Seq[TileCase] { return everySelection(small[unit]) }),
		TileLaws().Sampled("random tiles up to 1,024 members", 3000, TileCases(1024)),
	}
}

func everySelection(tile model.Tile) iter.Seq[TileCase] {
	return func(yield func(TileCase) bool) {
		for dim, size := range slices.Concat([]int{1}, tile.Sizes(), []int{1}) {
			span := size + 3
			for i := range span * span * span {
				s := geometry.Selection{Dim: dim - 1, Begin: i/span/span - 1, End: i/span%span - 1, Step: i%span - 1}
				if !yield(TileCase{Tile: tile, Selection: s, Limit: 1}) {
					return
				}
			}
		}
	}
}
