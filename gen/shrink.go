package gen

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// Shrink moves from a failing case to the first smaller one that still fails, until there is none.
func Shrink[C any](failing C, smaller func(C) iter.Seq[C], fails func(C) bool) C {
	for moved := true; moved; {
		moved = false
		for candidate := range smaller(failing) {
			moved = fails(candidate)
			if moved {
				failing = candidate
				break
			}
		}
	}
	return failing
}

// towards yields numbers from least up to n-1, in jumps that halve.
func towards(least, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for gap := n - least; gap > 0 && yield(n-gap); {
			gap /= 2
		}
	}
}

// SmallerTiles yields lawful tiles that are simpler than tile: with fewer dimensions or members
// first, then with a smaller offset or strides.
func SmallerTiles(tile model.Tile) iter.Seq[model.Tile] {
	var smaller []model.Tile
	try := func(offset model.Rank, sizes, strides []int) {
		if candidate, err := model.NewTile(offset, sizes, strides); err == nil {
			smaller = append(smaller, candidate)
		}
	}
	with := func(values []int, d, value int) []int { return slices.Replace(slices.Clone(values), d, d+1, value) }
	offset, sizes, strides := tile.Root(), tile.Sizes(), tile.Strides()
	dense := must(model.RowMajor(sizes...)).Strides()
	isDense := slices.Equal(strides, dense)
	resize := func(sizes, strides []int) {
		try(offset, sizes, must(model.RowMajor(sizes...)).Strides())
		try(offset, sizes, strides)
	}
	for d := range sizes {
		resize(slices.Delete(tile.Sizes(), d, d+1), slices.Delete(tile.Strides(), d, d+1))
	}
	for d, size := range sizes {
		for less := range towards(1, size) {
			resize(with(sizes, d, less), strides)
		}
	}
	for less := range towards(0, int(offset)) {
		try(model.Rank(less), sizes, strides)
	}
	if !isDense {
		try(offset, sizes, dense)
		for d, stride := range strides {
			for less := range towards(1, stride) {
				try(offset, sizes, with(strides, d, less))
			}
		}
	}
	return slices.Values(smaller)
}

// Smaller yields simpler cases, for [Shrink].
func (c Cast) Smaller() iter.Seq[Cast] {
	return func(yield func(Cast) bool) {
		for tile := range SmallerTiles(c.Tile) {
			if !yield(c.moved(tile, false)) || c.Down.Len() > 0 && !yield(c.moved(tile, true)) {
				return
			}
		}
		for _, simpler := range c.simplerPolicies() {
			if !yield(simpler) {
				return
			}
		}
		down := slices.Collect(c.Down.All())
		for span := len(down); span > 0; span /= 2 {
			for begin := 0; begin < len(down); begin += span {
				fewer := c
				fewer.Down = model.Ranks(slices.Concat(down[:begin], down[min(begin+span, len(down)):])...)
				if !yield(fewer) {
					return
				}
			}
		}
	}
}

func (c Cast) simplerPolicies() []Cast {
	var simpler []Cast
	add := func(applies bool, change func(*Cast)) {
		if candidate := c; applies {
			change(&candidate)
			simpler = append(simpler, candidate)
		}
	}
	add(c.Shuffle != 0, func(c *Cast) { c.Shuffle = 0 })
	add(c.Root != nil, func(c *Cast) { c.Root = nil })
	add(c.Order == tiling.DFS, func(c *Cast) { c.Order = tiling.BFS })
	if k, ok := c.Tiling.Tiling.(tiling.Fanout); ok {
		for less := range towards(1, int(k)) {
			add(true, func(c *Cast) { c.Tiling = Named{tiling.Fanout(less)} })
		}
	}
	return simpler
}

// moved carries the case to another tile. Failures and the root keep their point if byPoint, and
// otherwise their index; those that do not fit are dropped.
func (c Cast) moved(tile model.Tile, byPoint bool) Cast {
	carry := func(rank model.Rank) (model.Rank, bool) {
		if byPoint && tile.Dims() == c.Tile.Dims() {
			moved, err := tile.RankOf(must(c.Tile.PointOf(rank)))
			return moved, err == nil
		}
		if byPoint {
			_, ok := tile.IndexOf(rank)
			return rank, ok
		}
		index, _ := c.Tile.IndexOf(rank)
		return tile.RankAt(index), int(index) < tile.Len()
	}
	var down []model.Rank
	for rank := range c.Down.All() {
		if moved, ok := carry(rank); ok {
			down = append(down, moved)
		}
	}
	next := c
	next.Tile, next.Down, next.Root = tile, model.Ranks(down...), nil
	if c.Root != nil {
		if root, ok := carry(*c.Root); ok {
			next.Root = &root
		}
	}
	return next
}
