package layout

import (
	"fmt"

	"github.com/tilecheck/tilecheck/model"
)

// Composition returns R with R(i) = a(b(i)), whose shape refines b's.
//
// Write an index of a in the mixed radix of a's extents. Then a(x+y) = a(x) + a(y) whenever adding
// x and y carries no digit. So each mode of b is cut where it would first carry, and the result is
// a layout if all the pieces together never do. Otherwise the pair is refused. That misses only
// the pairs in which two carries happen to cancel.
func Composition(a, b Layout) (Layout, error) {
	if b.Cosize() > a.Size() {
		return Layout{}, fmt.Errorf("%v reaches index %d, which is outside %v, whose size is %d",
			b, b.Cosize()-1, a, a.Size())
	}
	c := composer{a: a, modes: Coalesce(a).Modes()}
	period := 1
	for _, m := range c.modes[:len(c.modes)-1] {
		period *= m.Extent
		c.wraps = append(c.wraps, wrap{period: period})
	}
	result, err := c.compose(b)
	if err != nil {
		return Layout{}, err
	}
	for _, w := range c.wraps {
		if w.filled >= w.period {
			return Layout{}, fmt.Errorf("%v wraps every %d indices, and the steps of %v add up across a wrap, "+
				"so their offsets do not add up", a, w.period, b)
		}
	}
	return result.checked()
}

// wrap is a place where one coalesced mode of a ends and the next begins.
type wrap struct {
	period int // it comes at every multiple of this index
	filled int // how far into the period the pieces so far can reach together
}

type composer struct {
	a     Layout
	modes []Mode // of a, coalesced
	wraps []wrap
}

func (c *composer) compose(b Layout) (Layout, error) {
	if b.isSingle() {
		return c.composeMode(b.mode())
	}
	parts := make([]Layout, len(b.parts))
	for i, part := range b.parts {
		var err error
		parts[i], err = c.compose(part)
		if err != nil {
			return Layout{}, err
		}
	}
	return Layout{parts: parts}, nil
}

func (c *composer) composeMode(m Mode) (Layout, error) {
	if m.Extent == 1 {
		return single(Mode{1, c.idleStride(m.Stride)}), nil
	}
	var pieces []Mode
	for rest := m; rest.Extent > 1; {
		run, period := c.run(rest)
		if rest.Extent%run != 0 {
			return Layout{}, fmt.Errorf("%v wraps every %d indices, which cuts the mode %v after %d of its %d elements, "+
				"and %[4]d does not divide %[5]d", c.a, period, m, m.Extent/rest.Extent*run, m.Extent)
		}
		for i, w := range c.wraps {
			c.wraps[i].filled += (run - 1) * (rest.Stride % w.period)
		}
		pieces = append(pieces, Mode{run, offsetIn(c.modes, rest.Stride)})
		rest = Mode{rest.Extent / run, rest.Stride * run}
	}
	return flat(pieces), nil
}

// run counts the elements of m that come before its first carry, and gives the period of that wrap.
func (c *composer) run(m Mode) (run, period int) {
	run = m.Extent
	for _, w := range c.wraps {
		if step := m.Stride % w.period; step > 0 && ceilDiv(w.period, step) < run {
			run, period = ceilDiv(w.period, step), w.period
		}
	}
	return run, period
}

// idleStride spells a mode of extent 1 as CuTe does. Any stride would give the same offsets.
func (c *composer) idleStride(stride int) int {
	last := c.modes[len(c.modes)-1]
	return times(ceilDiv(stride, c.a.Size()/last.Extent), last.Stride) % model.RankLimit
}
