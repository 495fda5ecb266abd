package tiling

import (
	"encoding/binary"

	"github.com/tilecheck/tilecheck/model"
)

// maxCachedShapes bounds memory on chains, where nearly every tile has a shape of its own.
const maxCachedShapes = 1 << 13

// shape is what all tiles of the same sizes within one whole tile have in common.
type shape struct {
	sizes      []int
	members    int
	contiguous bool // its members are consecutive in the whole tile's coordinate order
	cached     bool
	children   []childRun // of the hop tree; nil until asked for
}

// childRun is a run of siblings, placed by index and by rank relative to their parent's root.
type childRun struct {
	shape            *shape
	count            int
	index, indexStep int
	rank, rankStep   model.Rank
}

// shapes splits each distinct shape once and keeps the answer.
type shapes struct {
	tiling model.Tiling
	// One step along dimension d of the whole tile adds strides[d] to the rank and units[d] to the index.
	sizes, strides, units []int
	known                 map[string]*shape
	key                   []byte
}

func newShapes(tile model.Tile, tiling model.Tiling) shapes {
	s := shapes{tiling: tiling, sizes: tile.Sizes(), strides: tile.Strides(), known: map[string]*shape{}}
	unit := tile.Len()
	for _, size := range s.sizes {
		unit /= size
		s.units = append(s.units, unit)
	}
	return s
}

func (s *shapes) of(sizes []int) *shape {
	s.key = s.key[:0]
	for _, size := range sizes {
		s.key = binary.AppendUvarint(s.key, uint64(size))
	}
	if known := s.known[string(s.key)]; known != nil {
		return known
	}
	members, span := 1, 1
	for d, size := range sizes {
		members *= size
		span += (size - 1) * s.units[d]
	}
	made := &shape{
		sizes: append([]int{}, sizes...), members: members, contiguous: span == members,
		cached: len(s.known) < maxCachedShapes,
	}
	if made.cached {
		s.known[string(s.key)] = made
	}
	return made
}

// split returns a shape's siblings, then its anchor's siblings, and so on down to the root.
func (s *shapes) split(parent *shape) ([]childRun, error) {
	var children []childRun
	for sizes := parent.sizes; firstActive(sizes) >= 0; {
		split, err := safeSplit(s.tiling, sizes)
		if err != nil {
			return nil, err
		}
		for _, run := range split.Siblings {
			length := run.First.Sizes[run.Dim]
			children = append(children, childRun{
				shape: s.of(run.First.Sizes), count: run.Count,
				index: dot(run.First.Start, s.units), indexStep: length * s.units[run.Dim],
				rank: model.Rank(dot(run.First.Start, s.strides)), rankStep: model.Rank(length * s.strides[run.Dim]),
			})
		}
		sizes = split.Anchor.Sizes
	}
	if parent.cached {
		parent.children = children
	}
	return children, nil
}

// holds reports whether the tile of this shape whose root has index root holds the member at index.
func (s *shapes) holds(tile *shape, root, index int) bool {
	if tile.contiguous {
		return uint(index-root) < uint(tile.members)
	}
	for d, unit := range s.units {
		if i := index/unit%s.sizes[d] - root/unit%s.sizes[d]; i < 0 || i >= tile.sizes[d] {
			return false
		}
	}
	return true
}

// member returns the index of a tile's nth member, less that of its root.
func (s *shapes) member(tile *shape, nth int) int {
	if tile.contiguous {
		return nth
	}
	index := 0
	for d := len(tile.sizes) - 1; d >= 0; d-- {
		index += nth % tile.sizes[d] * s.units[d]
		nth /= tile.sizes[d]
	}
	return index
}
