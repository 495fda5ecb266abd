package actors

import "math/bits"

// A fingerprint stands for a state of a world. Two states with one fingerprint are taken to be the same.
type fingerprint struct{ low, high uint64 }

// cells is a state as a row of words. It keeps the state's fingerprint up to date, and remembers each change so
// that a search can step back without a copy. Cells that are added later start at 0 and leave the fingerprint as it is.
type cells struct {
	values      []uint64
	fingerprint fingerprint
	trail       []overwritten
	// nonZero has a bit for each cell, which lets a walk over the links skip the empty ones.
	nonZero []uint64
}

type overwritten struct {
	cell int
	old  uint64
}

// A mark is a point that cells can go back to.
type mark struct {
	changes     int
	fingerprint fingerprint
}

func (c *cells) growTo(count int) {
	c.values = append(c.values, make([]uint64, count-len(c.values))...)
	c.nonZero = append(c.nonZero, make([]uint64, count/64+1-len(c.nonZero))...)
}

func (c *cells) set(cell int, value uint64) {
	old := c.values[cell]
	if old == value {
		return
	}
	c.trail = append(c.trail, overwritten{cell, old})
	c.put(cell, value)
	key := scramble(uint64(cell) + 0x9e3779b97f4a7c15)
	gone, come := term(key, old), term(key, value)
	c.fingerprint.low += come.low - gone.low
	c.fingerprint.high += come.high - gone.high
}

func (c *cells) put(cell int, value uint64) {
	c.values[cell] = value
	if value == 0 {
		c.nonZero[cell>>6] &^= 1 << (cell & 63)
	} else {
		c.nonZero[cell>>6] |= 1 << (cell & 63)
	}
}

// nextNonZero returns the first such cell from one on, or -1.
func (c *cells) nextNonZero(from int) int {
	for word, skip := from>>6, from&63; word < len(c.nonZero); word, skip = word+1, 0 {
		if rest := c.nonZero[word] >> skip; rest != 0 {
			return word<<6 + skip + bits.TrailingZeros64(rest)
		}
	}
	return -1
}

func (c *cells) mark() mark { return mark{len(c.trail), c.fingerprint} }

func (c *cells) undo(to mark) {
	for i := len(c.trail) - 1; i >= to.changes; i-- {
		c.put(c.trail[i].cell, c.trail[i].old)
	}
	c.trail = c.trail[:to.changes]
	c.fingerprint = to.fingerprint
}

// term is what a value adds to a fingerprint, in the cell that has a key.
func term(key, value uint64) fingerprint {
	low := scramble(key ^ value)
	return fingerprint{low, scramble(low + key)}
}

// scramble is the finaliser of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
