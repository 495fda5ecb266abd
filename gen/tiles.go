package gen

import (
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/model"
)

const maxDrawnDims = 6

// sizeLists draws a shape of none to six dimensions and at most maxMembers members. Size-1 dimensions,
// primes and the neighbours of powers of two are all common.
func sizeLists(maxMembers int) *rapid.Generator[[]int] {
	size := rapid.OneOf(
		rapid.IntRange(1, 5),
		rapid.IntRange(2, 3),
		rapid.SampledFrom([]int{2, 3, 5, 7, 8, 9, 11, 13, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129}),
		rapid.IntRange(1, maxMembers),
	)
	return rapid.Map(rapid.SliceOfN(size, 0, maxDrawnDims), func(drawn []int) []int {
		sizes, room := make([]int, len(drawn)), maxMembers
		for d, size := range drawn {
			sizes[d] = (size-1)%room + 1
			room /= sizes[d]
		}
		return sizes
	})
}

// Tiles draws lawful tiles of at most maxMembers members: row-major, offset, strided, sliced from a
// larger tile, transposed, and interleaved so that the strides do not nest. It shrinks towards a
// small row-major tile from rank 0.
func Tiles(maxMembers int) *rapid.Generator[model.Tile] {
	shapes := sizeLists(maxMembers)
	offsets := rapid.OneOf(rapid.Int64Range(0, 0), rapid.Int64Range(0, 1000), rapid.Int64Range(1<<31-8, 1<<40))
	return rapid.Custom(func(t *rapid.T) model.Tile {
		sizes := shapes.Draw(t, "sizes")
		fastestFirst := make([]int, len(sizes))
		for d := range sizes {
			fastestFirst[d] = len(sizes) - 1 - d
		}
		if len(sizes) > 1 && rapid.IntRange(0, 3).Draw(t, "transposed") == 3 {
			fastestFirst = rapid.Permutation(fastestFirst).Draw(t, "order")
		}
		sliced := rapid.Bool().Draw(t, "sliced")
		offset, strides, stride := offsets.Draw(t, "offset"), make([]int, len(sizes)), 1
		for _, d := range fastestFirst {
			begin, step, after := 0, 1, 0
			if sliced {
				begin, step = rapid.IntRange(0, 2).Draw(t, "begin"), rapid.IntRange(1, 3).Draw(t, "step")
				after = rapid.IntRange(0, 2).Draw(t, "after")
			}
			offset, strides[d] = offset+int64(begin*stride), stride*step
			stride *= begin + (sizes[d]-1)*step + 1 + after
		}
		if len(sizes) > 1 && rapid.IntRange(0, 5).Draw(t, "interleaved") == 5 {
			// Coprime strides, each at least the other's size, never meet, and take no more room
			// than the larger stride of a nested pair scaled as below.
			a, b := fastestFirst[0], fastestFirst[1]
			base := max(sizes[a], sizes[b])
			for _, d := range fastestFirst[2:] {
				strides[d] *= 2 * (base + 1)
			}
			strides[a], strides[b] = base, base+1
		}
		return must(model.NewTile(model.Rank(offset), sizes, strides))
	})
}

// Shapes yields the row-major tile of every shape whose sizes are above 1, up to maxMembers
// members, fewest members first. The first has no dimensions.
func Shapes(maxMembers int) iter.Seq[model.Tile] {
	return func(yield func(model.Tile) bool) {
		for members := 1; members <= maxMembers; members++ {
			for _, sizes := range factorings(members) {
				if !yield(must(model.RowMajor(sizes...))) {
					return
				}
			}
		}
	}
}

// factorings lists the ordered ways to write n as a product of numbers above 1.
func factorings(n int) [][]int {
	if n == 1 {
		return [][]int{{}}
	}
	var all [][]int
	for first := n; first > 1; first-- {
		if n%first == 0 {
			for _, rest := range factorings(n / first) {
				all = append(all, slices.Concat([]int{first}, rest))
			}
		}
	}
	return all
}

// must is for calls whose arguments are lawful by construction.
func must[T any](value T, err error) T {
	if err != nil {
		panic("gen: " + err.Error())
	}
	return value
}
