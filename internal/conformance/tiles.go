package conformance

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/model"
)

func highest(tile model.Tile) model.Rank { return tile.RankAt(model.Index(tile.Len() - 1)) }

func denseStrides(sizes []int) []int { return must(model.RowMajor(sizes...)).Strides() }

func isRowMajor(tile model.Tile) bool {
	return slices.Equal(tile.Strides(), denseStrides(tile.Sizes()))
}

// nests reports whether each of a tile's strides divides the next larger one.
func nests(tile model.Tile) bool {
	strides := tile.Strides()
	slices.Sort(strides)
	for i := 1; i < len(strides); i++ {
		if strides[i-1] == 0 || strides[i]%strides[i-1] != 0 {
			return false
		}
	}
	return true
}

// isSliced reports whether a tile is anything but its shape's own.
func isSliced(tile model.Tile) bool { return tile.Root() > 0 || !isRowMajor(tile) }

func activeDims(tile model.Tile) int {
	return len(slices.DeleteFunc(tile.Sizes(), func(size int) bool { return size == 1 }))
}

// placements lists ways to lay a shape on ranks, each of which some real code gets wrong.
func placements(sizes []int) []model.Tile {
	var tiles []model.Tile
	var keys [][]int
	place := func(offset model.Rank, sizes, strides []int) {
		key := slices.Concat(sizes, strides, []int{int(offset)})
		if slices.ContainsFunc(keys, func(other []int) bool { return slices.Equal(other, key) }) {
			return
		}
		if tile, err := model.NewTile(offset, sizes, strides); err == nil {
			tiles, keys = append(tiles, tile), append(keys, key)
		}
	}
	dense := denseStrides(sizes)
	doubled, padded := make([]int, len(sizes)), make([]int, len(sizes))
	for d, size := range sizes {
		doubled[d], padded[d] = 2*dense[d], size+1
	}
	reversed := slices.Clone(sizes)
	slices.Reverse(reversed)
	transposed := denseStrides(reversed)
	slices.Reverse(transposed)
	for _, strides := range [][]int{dense, doubled, denseStrides(padded), transposed} {
		place(0, sizes, strides)
	}
	place(1, sizes, dense)
	place(3, sizes, doubled)
	place(1<<31, sizes, dense)
	place(1<<32, sizes, dense)
	if len(sizes) == 2 {
		place(0, sizes, []int{sizes[1], sizes[1] + 1})
		place(0, sizes, []int{2*sizes[1] + 1, 2})
	}
	for d := range len(sizes) + 1 {
		withOne := slices.Insert(slices.Clone(sizes), d, 1)
		place(0, withOne, denseStrides(withOne))
	}
	return tiles
}

// smallTiles yields, fewest members first, every shape up to everyPlacement members in each of its
// placements, every shape up to everyShape members, and lines on either side of the powers of two.
func smallTiles(h hello, everyPlacement, everyShape, longest int) iter.Seq[model.Tile] {
	var tiles []model.Tile
	for shape := range gen.Shapes(everyShape) {
		if shape.Len() <= everyPlacement {
			tiles = append(tiles, placements(shape.Sizes())...)
		} else {
			tiles = append(tiles, shape)
		}
	}
	for power := 16; power < longest; power *= 2 {
		for size := max(power-1, everyShape+1); size <= power+1; size++ {
			tiles = append(tiles, must(model.RowMajor(size)))
		}
	}
	return slices.Values(slices.DeleteFunc(tiles, func(tile model.Tile) bool { return !h.takes(tile) }))
}

// otherTiles yields tiles with no more members for the shrinker, fewest first. They need not resemble
// tile, because a fault that needs, say, a prime size is not found by making a size a little smaller.
func otherTiles(tile model.Tile) iter.Seq[model.Tile] {
	var tiles []model.Tile
	sizes, strides := tile.Sizes(), tile.Strides()
	place := func(offset model.Rank, sizes, strides []int) {
		if other, err := model.NewTile(offset, sizes, strides); err == nil && other.Len() < tile.Len() {
			tiles = append(tiles, other)
		}
	}
	for shape := range gen.Shapes(min(tile.Len()-1, 48)) {
		place(tile.Root(), shape.Sizes(), shape.Strides())
		if shape.Dims() == tile.Dims() {
			place(tile.Root(), shape.Sizes(), strides)
		}
		if isSliced(tile) && shape.Len() <= 24 {
			tiles = append(tiles, placements(shape.Sizes())...)
		}
	}
	for d, size := range sizes {
		for less := 1; less < min(size, 300); less++ {
			shorter := slices.Replace(slices.Clone(sizes), d, d+1, less)
			place(tile.Root(), shorter, strides)
			place(tile.Root(), shorter, denseStrides(shorter))
			place(tile.Root()+model.Rank((size-less)*strides[d]), shorter, strides)
		}
	}
	place(tile.Root(), []int{tile.Len() - 1}, []int{1})
	slices.SortStableFunc(tiles, func(a, b model.Tile) int { return a.Len() - b.Len() })
	line := must(model.NewTile(tile.Root(), []int{tile.Len()}, []int{1}))
	return slices.Values(append(tiles, must(model.RowMajor(tile.Len())), must(model.RowMajor(sizes...)), line))
}

// simplerTiles yields near neighbours of a tile, and then distant ones.
func simplerTiles(tile model.Tile) iter.Seq[model.Tile] {
	return concat(gen.SmallerTiles(tile), func(yield func(model.Tile) bool) { otherTiles(tile)(yield) })
}

func concat[T any](first, second iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for item := range first {
			if !yield(item) {
				return
			}
		}
		second(yield)
	}
}

// carriers take a member of one tile to another: by its index, by its distance from the end, by its
// point, or as it is.
var carriers = []func(rank model.Rank, from, to model.Tile) (model.Rank, bool){
	func(rank model.Rank, from, to model.Tile) (model.Rank, bool) { return shifted(rank, from, to, 0) },
	func(rank model.Rank, from, to model.Tile) (model.Rank, bool) {
		return shifted(rank, from, to, to.Len()-from.Len())
	},
	func(rank model.Rank, from, to model.Tile) (model.Rank, bool) {
		point, _ := from.PointOf(rank) // the point of a rank that is no member is in no tile
		moved, err := to.RankOf(point)
		return moved, err == nil
	},
	func(rank model.Rank, _, to model.Tile) (model.Rank, bool) {
		_, ok := to.IndexOf(rank)
		return rank, ok
	},
}

func shifted(rank model.Rank, from, to model.Tile, by int) (model.Rank, bool) {
	index, ok := from.IndexOf(rank)
	index += model.Index(by)
	if !ok || index < 0 || int(index) >= to.Len() {
		return 0, false
	}
	return to.RankAt(index), true
}

// dice draws the parts of one sampled case.
type dice struct {
	*rand.Rand
	// most is the most members that a tile may have.
	most int
}

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// tile draws a tile that is mostly small. It may still be one that the implementation does not take.
func (d dice) tile(h hello) model.Tile {
	most := pick(d, 8, 16, 16, 32, 32, 64, 64, 64, 128, 256)
	if d.IntN(40) == 0 {
		most = d.most
	}
	most = min(most, d.most, h.maxMembers)
	tile := gen.Tiles(most).Example(d.Int())
	offset, sizes, strides := tile.Root(), tile.Sizes(), tile.Strides()
	if d.IntN(4) == 0 {
		// The generator above favours small numbers, and so seldom has many dimensions or a size such as 77.
		sizes = nil
		for room := most; room > 1 && len(sizes) < 8; room /= sizes[len(sizes)-1] {
			sizes = append(sizes, min(room, pick(d, 1, 2, 2, 2, 3, 3, 5, 1+d.IntN(room))))
		}
		placed := pick(d, placements(sizes)...)
		sizes, strides = placed.Sizes(), placed.Strides()
	}
	if !h.takes(must(model.NewTile(0, sizes, strides))) {
		strides = denseStrides(sizes)
	}
	if d.IntN(16) == 0 && len(strides) > 0 && h.strides != "dense" && h.maxRank > 1<<40 {
		strides[slices.Index(strides, slices.Max(strides))] <<= 30
	}
	tile, err := model.NewTile(0, sizes, strides)
	if err != nil {
		return model.Tile{}
	}
	span := highest(tile)
	if d.IntN(8) == 0 || offset+span > h.maxRank {
		offset = pick(d, 1<<8-span/2, 1<<16-span/2, 1<<31-span/2, 1<<32-span/2, h.maxRank-span)
	}
	return must(model.NewTile(max(0, min(offset, h.maxRank-span)), sizes, strides))
}
