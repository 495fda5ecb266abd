package layout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// axis is a mode of extent above 1. One step along it adds unit to the index.
type axis struct {
	Mode
	unit int
}

// ascending returns the modes of extent above 1, by stride and then by extent.
func ascending(l Layout) []axis {
	var axes []axis
	unit := 1
	for _, m := range l.Modes() {
		if m.Extent > 1 {
			axes = append(axes, axis{m, unit})
			unit *= m.Extent
		}
	}
	slices.SortStableFunc(axes, func(a, b axis) int {
		return cmp.Or(cmp.Compare(a.Stride, b.Stride), cmp.Compare(a.Extent, b.Extent))
	})
	return axes
}

// moving is ascending without the modes of stride 0.
func moving(l Layout) []axis {
	return slices.DeleteFunc(ascending(l), func(a axis) bool { return a.Stride == 0 })
}

// Complement returns the ascending layout R that fills a's gaps: the sums of a distinct offset of a
// and an offset of R are 0 to m-1, once each, for the least m that is at least cotarget.
func Complement(a Layout, cotarget int) (Layout, error) {
	if cotarget < 1 {
		return Layout{}, fmt.Errorf("the cotarget %d is not positive", cotarget)
	}
	var gaps []Mode
	span, step := 1, 1 // the offsets below span are filled, and the last run of a's has this stride
	for _, m := range moving(a) {
		switch {
		case m.Stride%span == 0:
			gaps = append(gaps, Mode{m.Stride / span, span})
			if m.Stride > span {
				step = m.Stride
			}
			span = m.Extent * m.Stride
		case m.Stride < span && m.Stride%step == 0: // it overlaps that run, and only lengthens it
			span += (m.Extent - 1) * m.Stride
		default:
			return Layout{}, fmt.Errorf("copies of %v cannot fill its gaps: the modes below %v span %d offsets, "+
				"and %[3]d does not divide %d", a, m.Mode, span, m.Stride)
		}
	}
	copies := ceilDiv(cotarget, span)
	if times(copies, span) >= model.RankLimit {
		return Layout{}, errOverflow
	}
	return flat(coalesced(append(gaps, Mode{copies, span}))), nil
}

// RightInverse returns R with a(R(i)) = i, where size(R) is the first offset that a never gives.
func RightInverse(a Layout) (Layout, error) {
	var inverse []Mode
	span := 1
	for _, m := range moving(a) {
		if m.Stride > span {
			break
		}
		if m.Stride < span {
			return Layout{}, fmt.Errorf("%v gives offset %d more than once, so its modes do not say which index to return",
				a, m.Stride)
		}
		inverse, span = append(inverse, Mode{m.Extent, m.unit}), span*m.Extent
	}
	return flat(coalesced(inverse)), nil
}

// LogicalDivide returns a composed with (b, complement(b, size(a))): the first mode runs through
// one tile, and the second from tile to tile. It refuses a b that does not tile a exactly.
func LogicalDivide(a, b Layout) (Layout, error) {
	rest, err := Complement(b, a.Size())
	if err != nil {
		return Layout{}, err
	}
	tiler, err := Join(b, rest)
	if err != nil {
		return Layout{}, err
	}
	if tiler.Size() != tiler.Cosize() {
		return Layout{}, fmt.Errorf("%v does not tile %v exactly: it takes some index more than once", b, a)
	}
	if tiler.Size() != a.Size() {
		return Layout{}, fmt.Errorf("%v does not tile %v exactly: whole copies of it cover %d indices, not %d",
			b, a, tiler.Size(), a.Size())
	}
	return Composition(a, tiler)
}

// LogicalProduct returns (a, complement(a, size(a) * cosize(b)) composed with b): copies of a,
// arranged as b says.
func LogicalProduct(a, b Layout) (Layout, error) {
	rest, err := Complement(a, times(a.Size(), b.Cosize()))
	if err != nil {
		return Layout{}, err
	}
	copies, err := Composition(rest, b)
	if err != nil {
		return Layout{}, fmt.Errorf("the complement of %v does not compose with %v: %w", a, b, err)
	}
	return Join(a, copies)
}
