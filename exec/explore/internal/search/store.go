package search

import (
	"math/bits"
	"slices"
)

// Hash stands for a state. Two states with one hash are taken to be the same.
type Hash struct{ low, high uint64 }

// With returns the hash of a collection that also has value at a place. The order of calls does not matter.
func (h Hash) With(place, value int) Hash { return h.Plus(hashOf(place, value)) }

// Plus returns the hash of two collections together.
func (h Hash) Plus(other Hash) Hash { return Hash{h.low + other.low, h.high + other.high} }

func (h Hash) without(place, value int) Hash {
	term := hashOf(place, value)
	return Hash{h.low - term.low, h.high - term.high}
}

// hashOf is three Feistel rounds, so no two pairs of place and value have the same term.
func hashOf(place, value int) Hash {
	low := uint64(value) ^ scramble(uint64(place)+0x9e3779b97f4a7c15)
	high := uint64(place) ^ scramble(low)
	return Hash{low ^ scramble(bits.RotateLeft64(high, 32)), high}
}

// scramble is the finaliser of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// List names a sequence of integers in a [Store].
type List int32

// Store holds all of a system's state as lists of integers. It keeps the state's hash up to date,
// and remembers each change so that the search can step back without a copy.
type Store struct {
	lists  [][]int
	hidden []bool
	hash   Hash
	trail  []change
}

type change struct {
	kind  changeKind
	list  List
	index int
	old   int
}

type changeKind uint8

const (
	overwritten changeKind = iota
	inserted
	removed
)

// Mark is a point that a [Store] can go back to.
type Mark struct {
	changes int
	hash    Hash
}

// NewList adds a list with its first contents. Lists are added before the search starts.
func (s *Store) NewList(items []int) List {
	list := s.NewHiddenList(items)
	s.hidden[list] = false
	s.hashTail(list, 0)
	return list
}

// NewHiddenList adds a list that is undone like any other but is no part of the hash. It is for
// caches, on which no move may depend.
func (s *Store) NewHiddenList(items []int) List {
	s.lists, s.hidden = append(s.lists, items), append(s.hidden, true)
	return List(len(s.lists) - 1)
}

// Items returns a list for reading, until its next change.
func (s *Store) Items(list List) []int { return s.lists[list] }

// At returns one item.
func (s *Store) At(list List, index int) int { return s.lists[list][index] }

// Set overwrites one item.
func (s *Store) Set(list List, index, value int) {
	old := s.lists[list][index]
	if old == value {
		return
	}
	s.trail = append(s.trail, change{overwritten, list, index, old})
	s.lists[list][index] = value
	if !s.hidden[list] {
		s.hash = s.hash.without(place(list, index), old).With(place(list, index), value)
	}
}

// Add adds to one item.
func (s *Store) Add(list List, index, amount int) { s.Set(list, index, s.At(list, index)+amount) }

// Insert puts a value before the item at index.
func (s *Store) Insert(list List, index, value int) {
	s.trail = append(s.trail, change{inserted, list, index, 0})
	s.unhashTail(list, index)
	s.lists[list] = slices.Insert(s.lists[list], index, value)
	s.hashTail(list, index)
}

// Append puts a value at the end.
func (s *Store) Append(list List, value int) { s.Insert(list, len(s.lists[list]), value) }

// Remove takes out one item and returns it.
func (s *Store) Remove(list List, index int) int {
	old := s.lists[list][index]
	s.trail = append(s.trail, change{removed, list, index, old})
	s.unhashTail(list, index)
	s.lists[list] = slices.Delete(s.lists[list], index, index+1)
	s.hashTail(list, index)
	return old
}

// Clear empties a list.
func (s *Store) Clear(list List) {
	for len(s.lists[list]) > 0 {
		s.Remove(list, len(s.lists[list])-1)
	}
}

// Hash returns the hash of the present state.
func (s *Store) Hash() Hash { return s.hash }

// Mark returns the present point.
func (s *Store) Mark() Mark { return Mark{len(s.trail), s.hash} }

// Undo goes back to a mark.
func (s *Store) Undo(mark Mark) {
	for i := len(s.trail) - 1; i >= mark.changes; i-- {
		switch c := s.trail[i]; c.kind {
		case overwritten:
			s.lists[c.list][c.index] = c.old
		case inserted:
			s.lists[c.list] = slices.Delete(s.lists[c.list], c.index, c.index+1)
		case removed:
			s.lists[c.list] = slices.Insert(s.lists[c.list], c.index, c.old)
		}
	}
	s.trail, s.hash = s.trail[:mark.changes], mark.hash
}

func place(list List, index int) int { return int(list)<<32 | index }

func (s *Store) hashTail(list List, from int) {
	for i := from; i < len(s.lists[list]) && !s.hidden[list]; i++ {
		s.hash = s.hash.With(place(list, i), s.lists[list][i])
	}
}

func (s *Store) unhashTail(list List, from int) {
	for i := from; i < len(s.lists[list]) && !s.hidden[list]; i++ {
		s.hash = s.hash.without(place(list, i), s.lists[list][i])
	}
}
