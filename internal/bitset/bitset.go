// Package bitset is a fixed-size set of small integers, for marking members by index.
package bitset

import "math/bits"

// Set holds integers from 0 up to the size it was last [Set.Reset] to.
type Set []uint64

// Reset returns an empty set with room for size integers, reusing s where it is large enough.
func (s Set) Reset(size int) Set {
	words := size/64 + 1
	if words > cap(s) {
		return make(Set, words)
	}
	s = s[:words]
	clear(s)
	return s
}

// Has reports whether i is in the set.
func (s Set) Has(i int) bool { return s[uint(i)/64]>>(uint(i)%64)&1 != 0 }

// Add puts i in the set.
func (s Set) Add(i int) { s[uint(i)/64] |= 1 << (uint(i) % 64) }

// FirstAbsent returns the least integer in [begin, end) that is not in the set.
func (s Set) FirstAbsent(begin, end int) (int, bool) {
	for i := uint(begin); i < uint(end); i += 64 - i%64 {
		if absent := ^s[i/64] >> (i % 64); absent != 0 {
			found := int(i) + bits.TrailingZeros64(absent)
			return found, found < end
		}
	}
	return 0, false
}
