package layout

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
)

// FirstGap returns the lowest offset below the cosize that no index gives. If there is none, the
// layout is dense and found is false.
func (l Layout) FirstGap() (offset int, found bool) {
	filled := 1
	for _, m := range moving(l) {
		if m.Stride > filled {
			return filled, true
		}
		filled += (m.Extent - 1) * m.Stride
	}
	return 0, false
}

// Collision is two coordinates that share an offset. First has the lower index.
type Collision struct {
	First, Second Tuple
	Offset        int
}

// ErrCannotTell is for a large layout whose strides interleave. Whether such a layout is injective
// is a subset-sum problem, so no method is quick for all of them.
var ErrCannotTell = fmt.Errorf("the strides interleave, and a search of %s steps neither found a collision "+
	"nor ruled one out", words.Limit(searchSteps))

// searchSteps bounds the search for a collision to a fraction of a second.
const searchSteps = 1 << 22

// Collision returns two coordinates that share an offset, or nil if the layout is injective. It
// always decides a layout whose strides nest, one of two modes, and one of up to [MaxListed]
// elements. Its only error is [ErrCannotTell].
func (l Layout) Collision() (*Collision, error) { return l.collisionWithin(searchSteps) }

func (l Layout) collisionWithin(steps int) (*Collision, error) {
	axes := ascending(l)
	if len(axes) > 0 && axes[0].Stride == 0 {
		return l.collisionOf(0, axes[0].unit), nil
	}
	for i, a := range axes {
		for _, b := range axes[:i] {
			common := gcd(a.Stride, b.Stride)
			if alongA, alongB := b.Stride/common, a.Stride/common; alongA < a.Extent && alongB < b.Extent {
				return l.collisionOf(alongA*a.unit, alongB*b.unit), nil
			}
		}
	}
	s := search{steps: steps}
	for _, tangle := range tangles(axes, l.Cosize()-1) {
		s.rungs = ladder(tangle)
		for top := range tangle {
			if up, down, found := s.cancel(top, 0, 1); found {
				return l.collisionOf(up, down), nil
			}
		}
	}
	if s.steps >= 0 {
		return nil, nil
	}
	if l.Size() > MaxListed {
		return nil, ErrCannotTell
	}
	return l.collisionByListing(), nil
}

func (l Layout) collisionOf(a, b int) *Collision {
	return &Collision{l.coordinate(min(a, b)), l.coordinate(max(a, b)), offsetIn(l.Modes(), a)}
}

func (l Layout) collisionByListing() *Collision {
	offsets := listed(l)
	sorted := slices.Clone(offsets)
	slices.Sort(sorted)
	for i, offset := range sorted[1:] {
		if offset == sorted[i] {
			first := slices.Index(offsets, offset)
			return l.collisionOf(first, first+1+slices.Index(offsets[first+1:], offset))
		}
	}
	return nil
}

// tangles cuts axes, which together reach as far as reach, into runs that can be searched apart: a
// run's strides have a common divisor that the axes below it cannot add up to.
func tangles(axes []axis, reach int) (runs [][]axis) {
	divisor := 0
	for i, a := range slices.Backward(axes) {
		divisor, reach = gcd(divisor, a.Stride), reach-(a.Extent-1)*a.Stride
		if divisor > reach {
			runs, axes, divisor = append(runs, axes[i:]), axes[:i], 0
		}
	}
	return runs
}

// rung is an axis, and what the axes of smaller stride can add up to.
type rung struct {
	axis
	reach   int // they add up to at most this,
	divisor int // and, with this axis, only to multiples of this
	// The counts of steps that leave them a multiple of their own divisor are period apart, and
	// inverse finds one.
	period, inverse int
}

func ladder(axes []axis) []rung {
	rungs := make([]rung, len(axes))
	reach, divisor := 0, 0
	for i, a := range axes {
		common := gcd(divisor, a.Stride)
		period := max(divisor/common, 1)
		inverse := new(big.Int).ModInverse(big.NewInt(int64(a.Stride/common)), big.NewInt(int64(period)))
		rungs[i] = rung{a, reach, common, period, int(inverse.Int64())}
		reach, divisor = reach+(a.Extent-1)*a.Stride, common
	}
	return rungs
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// search looks for steps along the axes, forwards or backwards, that add up to nothing. The forward
// steps are then one coordinate of a collision, and the backward steps the other.
type search struct {
	rungs []rung
	steps int // negative once it has given up
}

// cancel finds steps along the rungs up to top that add up to target, at least least of them along
// top itself. It returns the indices that the forward and the backward steps make.
func (s *search) cancel(top, target, least int) (up, down int, found bool) {
	if top < 0 {
		return 0, 0, true
	}
	r := s.rungs[top]
	first := max(least, 1-r.Extent, -floorDiv(r.reach-target, r.Stride))
	last := min(r.Extent-1, floorDiv(target+r.reach, r.Stride))
	fits := mulMod(floorMod(target/r.divisor, r.period), r.inverse, r.period)
	for count := first + floorMod(fits-first, r.period); count <= last; count += r.period {
		s.steps--
		if s.steps < 0 {
			break
		}
		if up, down, found := s.cancel(top-1, target-count*r.Stride, math.MinInt); found {
			return up + max(count, 0)*r.unit, down - min(count, 0)*r.unit, true
		}
	}
	return 0, 0, false
}

func floorMod(a, b int) int { return (a%b + b) % b }

func floorDiv(a, b int) int { return a/b - (floorMod(a, b)-a%b)/b }

func mulMod(a, b, modulus int) int {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int(bits.Rem64(high, low, uint64(modulus)))
}
