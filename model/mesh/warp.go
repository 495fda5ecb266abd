package mesh

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// WarpSize is the number of lanes in a warp.
const WarpSize = 32

// Lane is a lane's number in its warp, from 0. It is not a rank in a tile, nor a [model.Rank].
type Lane int

// Mask is a set of lanes: bit i stands for lane i.
type Mask uint32

// Has reports whether a lane is in the set.
func (m Mask) Has(lane Lane) bool { return lane >= 0 && m>>lane&1 == 1 }

// WarpTile is 4, 8, 16 or 32 consecutive lanes of a warp. The zero value is the whole warp.
type WarpTile struct {
	first    Lane
	excluded int // the lanes of the warp that are not in the tile
}

// Width returns the number of lanes.
func (t WarpTile) Width() int { return WarpSize - t.excluded }

// First returns the lowest lane.
func (t WarpTile) First() Lane { return t.first }

func (t WarpTile) last() Lane { return t.first + Lane(t.Width()) - 1 }

// Mask returns the tile's lanes.
func (t WarpTile) Mask() Mask { return ^Mask(0) >> t.excluded << t.first }

// Lanes yields the tile's lanes in order.
func (t WarpTile) Lanes() iter.Seq[Lane] {
	return func(yield func(Lane) bool) {
		for lane := t.first; lane <= t.last() && yield(lane); {
			lane++
		}
	}
}

func (t WarpTile) String() string { return fmt.Sprintf("lanes %d to %d", t.first, t.last()) }

// Tile returns the ranks of the tile's lanes, in a warp whose lane 0 is the given rank.
func (t WarpTile) Tile(laneZero model.Rank) (model.Tile, error) {
	return model.NewTile(laneZero+model.Rank(t.first), []int{t.Width()}, []int{1})
}

// Partition cuts the tile into tiles of 4, 8, 16 or 32 lanes. It refuses any other width, and one
// above the tile's own.
func (t WarpTile) Partition(width int) ([]WarpTile, error) {
	if !slices.Contains([]int{4, 8, 16, 32}, width) {
		return nil, fmt.Errorf("the width %d is not 4, 8, 16 or 32", width)
	}
	if width > t.Width() {
		return nil, fmt.Errorf("the width %d is above the tile's own, %d", width, t.Width())
	}
	tiles := make([]WarpTile, t.Width()/width)
	for i := range tiles {
		tiles[i] = WarpTile{t.first + Lane(i*width), WarpSize - width}
	}
	return tiles, nil
}

// Ballot returns the votes of the tile's own lanes, with bit 0 for its first lane, as a CUDA
// cooperative group does.
func (t WarpTile) Ballot(votes Mask) uint32 { return uint32(votes & t.Mask() >> t.first) }

// Shuffle is a way for each lane to name the lane that it reads.
type Shuffle string

// The shuffles.
const (
	Xor  Shuffle = "xor"  // lane i reads i xor operand
	Up   Shuffle = "up"   // lane i reads i - operand
	Down Shuffle = "down" // lane i reads i + operand
)

// Source returns the lane that a lane of the tile reads, which is itself if the shuffle points
// outside the tile. It refuses an operand that is negative, or at or above the width.
func (t WarpTile) Source(shuffle Shuffle, operand int, lane Lane) (Lane, error) {
	switch {
	case shuffle != Xor && shuffle != Up && shuffle != Down:
		return 0, fmt.Errorf("%.40q is not xor, up or down", shuffle)
	case operand < 0 || operand >= t.Width():
		return 0, fmt.Errorf("the operand %d is not from 0 to %d, as a width of %d needs", operand, t.Width()-1, t.Width())
	case !t.Mask().Has(lane):
		return 0, fmt.Errorf("lane %d is not among %v", lane, t)
	}
	return t.source(shuffle, operand, lane), nil
}

func (t WarpTile) source(shuffle Shuffle, operand int, lane Lane) Lane {
	source := lane ^ Lane(operand)
	switch shuffle {
	case Up:
		source = lane - Lane(operand)
	case Down:
		source = lane + Lane(operand)
	}
	if !t.Mask().Has(source) {
		return lane
	}
	return source
}
