package model

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Point is a position in a tile: one index for each dimension.
type Point []int

// Tile is an affine view of distinct ranks: the point p has rank offset + sum(p[d] * strides[d]).
// Its members are ordered with the last dimension varying fastest. A tile never changes, and the
// zero value has no dimensions and holds rank 0.
type Tile struct {
	offset         Rank
	sizes, strides []int
	names          []string // nil, or one for each dimension
	locator        *locator // nil only in the zero value
}

var errOverflow = fmt.Errorf("a rank, a stride or the count of members is not below the limit of %s", words.Limit(RankLimit))

// NewTile makes a tile. It refuses a size below 1, a negative offset or stride, anything that
// reaches [RankLimit], and strides that give two points the same rank.
func NewTile(offset Rank, sizes, strides []int) (Tile, error) {
	if _, err := countMembers(sizes); err != nil {
		return Tile{}, err
	}
	if len(strides) != len(sizes) {
		return Tile{}, fmt.Errorf("there are %d sizes but %d strides", len(sizes), len(strides))
	}
	if offset < 0 {
		return Tile{}, fmt.Errorf("the offset %d is negative", offset)
	}
	highest, fits := mulAdd(0, 0, int(offset))
	for d, stride := range strides {
		if stride < 0 {
			return Tile{}, fmt.Errorf("the stride %d is negative", stride)
		}
		if fits {
			highest, fits = mulAdd(sizes[d]-1, stride, highest)
		}
		fits = fits && stride < RankLimit
	}
	if !fits {
		return Tile{}, errOverflow
	}
	t := Tile{offset: offset, sizes: slices.Clone(sizes), strides: slices.Clone(strides)}
	var err error
	t.locator, err = newLocator(t)
	if err != nil {
		return Tile{}, err
	}
	return t, nil
}

// RowMajor makes a shape's own tile, whose members are the ranks from 0 in order.
func RowMajor(sizes ...int) (Tile, error) { return NewTile(0, sizes, rowMajorStrides(sizes)) }

func rowMajorStrides(sizes []int) []int {
	strides := make([]int, len(sizes))
	stride := 1
	for d, size := range slices.Backward(sizes) {
		strides[d] = stride
		stride *= size
	}
	return strides
}

func countMembers(sizes []int) (int, error) {
	if len(sizes) > MaxDims {
		return 0, fmt.Errorf("%d dimensions are past the limit of %d", len(sizes), MaxDims)
	}
	count := 1
	for _, size := range sizes {
		if size < 1 {
			return 0, fmt.Errorf("the size %d is not positive", size)
		}
		var fits bool
		count, fits = mulAdd(count, size, 0)
		if !fits {
			return 0, errOverflow
		}
	}
	return count, nil
}

// mulAdd returns a*b + c, for arguments that are not negative, and whether it is below RankLimit.
func mulAdd(a, b, c int) (int, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	sum := low + uint64(c)
	return int(sum), high == 0 && low < RankLimit && sum < RankLimit
}

// Root returns the tile's first member, which is its offset.
func (t Tile) Root() Rank { return t.offset }

// Dims returns the number of dimensions.
func (t Tile) Dims() int { return len(t.sizes) }

// Sizes returns a copy of the sizes.
func (t Tile) Sizes() []int { return append([]int{}, t.sizes...) }

// Strides returns a copy of the strides.
func (t Tile) Strides() []int { return append([]int{}, t.strides...) }

// Len returns the number of members.
func (t Tile) Len() int {
	if t.locator == nil {
		return 1
	}
	return t.locator.members
}

// RankOf returns the rank at a point, and refuses a point outside the tile.
func (t Tile) RankOf(p Point) (Rank, error) {
	if len(p) != len(t.sizes) {
		return 0, fmt.Errorf("the point %v does not have the %d dimensions of %v", p, len(t.sizes), t)
	}
	rank := t.offset
	for d, i := range p {
		if i < 0 || i >= t.sizes[d] {
			return 0, fmt.Errorf("the point %v is outside %v", p, t)
		}
		rank += Rank(i * t.strides[d])
	}
	return rank, nil
}

// PointOf returns the point of a member, and refuses any other rank.
func (t Tile) PointOf(rank Rank) (Point, error) {
	index, ok := t.IndexOf(rank)
	if !ok {
		return nil, fmt.Errorf("rank %d is not a member of the tile", rank)
	}
	return t.pointAt(index), nil
}

func (t Tile) pointAt(index Index) Point {
	p := make(Point, len(t.sizes))
	rest := int(index)
	for d, size := range slices.Backward(t.sizes) {
		p[d], rest = rest%size, rest/size
	}
	return p
}

// IndexOf returns a rank's position in coordinate order, and whether it is a member.
func (t Tile) IndexOf(rank Rank) (Index, bool) {
	if t.locator == nil || rank < t.offset {
		return 0, rank == t.offset
	}
	return t.locator.find(int(rank - t.offset))
}

// RankAt returns the member at an index, which must be below [Tile.Len].
func (t Tile) RankAt(index Index) Rank {
	rank, rest := t.offset, int(index)
	for d, size := range slices.Backward(t.sizes) {
		rank += Rank(rest % size * t.strides[d])
		rest /= size
	}
	return rank
}

// All yields the members in coordinate order.
func (t Tile) All() iter.Seq[Rank] {
	return func(yield func(Rank) bool) {
		for i := range Index(t.Len()) {
			if !yield(t.RankAt(i)) {
				return
			}
		}
	}
}

// Consecutive reports whether the member at each index i is the rank Root + i.
func (t Tile) Consecutive() bool { return t.locator == nil || t.locator.consecutive }

// Select keeps the indices begin, begin+step, ... below end of one dimension.
// It needs 0 <= begin < end <= size and step > 0.
func (t Tile) Select(dim, begin, end, step int) (Tile, error) {
	switch {
	case dim < 0 || dim >= len(t.sizes):
		return Tile{}, fmt.Errorf("%v has no dimension %d", t, dim)
	case step < 1:
		return Tile{}, fmt.Errorf("the step %d is not positive", step)
	case begin < 0 || begin >= end || end > t.sizes[dim]:
		return Tile{}, fmt.Errorf("%d:%d is not a range of indices in a dimension of size %d",
			begin, end, t.sizes[dim])
	}
	sizes, strides := t.Sizes(), t.Strides()
	sizes[dim] = (end-begin-1)/step + 1
	var fits bool
	strides[dim], fits = mulAdd(strides[dim], step, 0)
	if !fits {
		return Tile{}, errOverflow
	}
	selected, err := NewTile(t.offset+Rank(begin*t.strides[dim]), sizes, strides)
	selected.names = t.names
	return selected, err
}

// FixDim keeps one index of a dimension. The dimension stays, with size 1.
func (t Tile) FixDim(dim, index int) (Tile, error) { return t.Select(dim, index, index+1, 1) }

// Reshape returns the same ranks in the same order, with each size above limit cut into factors:
// divisors from limit down to 2, then whatever remains, even if that is above limit.
func (t Tile) Reshape(limit int) (Tile, error) {
	if limit < 1 {
		return Tile{}, fmt.Errorf("the limit %d is not positive", limit)
	}
	var sizes, strides []int
	for d, size := range t.sizes {
		later := size
		for _, factor := range factorsUpTo(size, limit) {
			later /= factor
			sizes = append(sizes, factor)
			strides = append(strides, t.strides[d]*later)
		}
	}
	return NewTile(t.offset, sizes, strides)
}

func factorsUpTo(size, limit int) []int {
	if size <= limit {
		return []int{size}
	}
	var factors []int
	for size > 1 {
		divisor := largestDivisor(size, limit)
		if divisor == 1 {
			return append(factors, size)
		}
		factors, size, limit = append(factors, divisor), size/divisor, divisor
	}
	return factors
}

// largestDivisor finds the largest divisor of n up to limit, in at most about 2*sqrt(n) divisions.
func largestDivisor(n, limit int) int {
	for cofactor := (n-1)/limit + 1; cofactor <= n/cofactor; cofactor++ {
		if n%cofactor == 0 {
			return n / cofactor
		}
		limit = min(limit, n/cofactor)
	}
	for n%limit != 0 {
		limit--
	}
	return limit
}
