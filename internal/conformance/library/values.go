package library

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Element is what a buffer holds at one place. A plain int has only the sum. A recording element
// also has the ranks that it was combined from, left to right, as the digits of order; scale is the
// base to the power of their number, which lets the operator append digits.
type Element struct{ Sum, Order, Scale uint64 }

// recordingInts is the width of a recording element, in ints.
const recordingInts = 6

// plus is the element i places further on in a segment.
func (e Element) plus(i int) Element {
	e.Sum += uint64(i)
	return e
}

// origin is one element of one rank's input.
type origin struct{ rank, index int }

func (o origin) String() string { return fmt.Sprintf("r%d[%d]", o.rank, o.index) }

// values gives every element of every buffer of a case a value of its own. Inputs are positive, and
// the sum over 64 ranks fits an int. All else is filled with negative ints.
type values struct {
	ranks     int
	recording bool
	// salt differs from case to case, so that what an earlier call left in the library never passes.
	salt uint64
}

const (
	inputBits  = 19 // a rank's inputs lie in a band this wide
	jitterBits = 17 // and start somewhere in the first quarter, so that r0 + r2 is not r1 + r1
	fillerBits = 20
	fillerBase = 1 << 31
)

func (c Case) values() values {
	return values{c.Tile.Len(), c.Recording, uint64(crc32.ChecksumIEEE(c.json()))}
}

// base is odd, so that no digit is ever shifted out: past about 15 ranks, order becomes a hash.
func (v values) base() uint64 { return uint64(v.ranks+1) | 1 }

func (v values) jitter(n int) uint64 {
	mixed := (v.salt + uint64(n)<<32 + 1) * 0x9e3779b97f4a7c15
	return (mixed ^ mixed>>29) * 0xbf58476d1ce4e5b9 >> (64 - jitterBits)
}

func (v values) input(o origin) Element {
	e := Element{Sum: uint64(o.rank+1)<<inputBits + v.jitter(o.rank) + uint64(o.index)}
	if v.recording {
		e.Order, e.Scale = uint64(o.rank+1), v.base()
	}
	return e
}

// filler differs between ranks and buffers, so that copying one guard over another shows.
func (v values) filler(rank int, s side, place int) Element {
	return Element{Sum: fillerBase + uint64(2*rank+int(s))<<fillerBits + v.jitter(0) + uint64(place)}
}

// combine folds inputs from left to right, as the driver's operators do.
func (v values) combine(origins []origin) Element {
	total := v.input(origins[0])
	for _, o := range origins[1:] {
		next := v.input(o)
		total = Element{total.Sum + next.Sum, total.Order*next.Scale + next.Order, total.Scale * next.Scale}
	}
	return total
}

// originOf recognises an input that was only copied.
func (v values) originOf(e Element) (origin, bool) {
	o := origin{rank: int(e.Sum>>inputBits) - 1}
	if o.rank < 0 || o.rank >= v.ranks {
		return o, false
	}
	o.index = int(e.Sum - v.input(o).Sum)
	return o, o.index >= 0 && v.input(o) == e
}

// recorded lists the ranks that a recording element was combined from, if its digits can be read.
func (v values) recorded(e Element) (ranks []int, ok bool) {
	order, scale := e.Order, e.Scale
	for ; scale > 1 && scale%v.base() == 0; order, scale = order/v.base(), scale/v.base() {
		ranks = append(ranks, int(order%v.base())-1)
	}
	slices.Reverse(ranks)
	return ranks, scale == 1 && order == 0 && len(ranks) > 0 && slices.Min(ranks) >= 0
}

// explain says what a wrong element is, in terms of the inputs that it should have been made of.
func (v values) explain(got Element, want []origin) string {
	if o, ok := v.originOf(got); ok && (len(want) < 2 || o.index == want[0].index) {
		return o.String()
	}
	if len(want) == 0 {
		return v.number(got)
	}
	if ranks, ok := v.recorded(got); ok {
		origins := make([]origin, len(ranks))
		for i, rank := range ranks {
			origins[i] = origin{rank, want[0].index}
		}
		if v.combine(origins) == got {
			return expression(origins)
		}
	}
	for i, o := range want {
		without, twice := slices.Delete(slices.Clone(want), i, i+1), slices.Insert(slices.Clone(want), i, o)
		for _, guess := range [][]origin{without, twice} {
			if len(guess) > 0 && v.combine(guess) == got {
				return expression(guess)
			}
		}
	}
	return fmt.Sprintf("%s rather than %s", v.number(got), v.number(v.combine(want)))
}

func (v values) number(e Element) string {
	if v.recording {
		return fmt.Sprintf("{%d, %d, %d}", e.Sum, e.Order, e.Scale)
	}
	return fmt.Sprint(int32(e.Sum))
}

func expression(origins []origin) string {
	text := origins[0].String()
	for _, o := range origins[1:] {
		text += " + " + o.String()
	}
	return words.Clip(text, 200)
}
