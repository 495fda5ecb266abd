package layout

import (
	"errors"
	"fmt"
)

// tiler is CuTe's second argument of a composition, a division or a product. It is one layout, which
// applies to the whole of the first argument; or a tiler for each of its leading modes; or "_", which leaves
// it alone.
type tiler struct {
	whole  Layout
	byMode []tiler
	idle   bool
}

func (tiler) isValue() {}

// tilerOf reads a value as CuTe does: a number n is n:1, and a bare shape applies mode by mode.
func tilerOf(value Value) (tiler, error) {
	switch value := value.(type) {
	case Layout:
		return tiler{whole: value}, nil
	case Padded:
		return tiler{whole: value.layout}, nil
	case Tuple:
		if value.isNumber() {
			whole, err := Compact(value)
			return tiler{whole: whole}, err
		}
		return tilerByMode(each(value.items, func(item Tuple) Value { return item }))
	case tiler:
		return value, nil
	}
	return tiler{}, errMisuse
}

func tilerByMode(values []Value) (tiler, error) {
	var t tiler
	for _, value := range values {
		mode, err := tilerOf(value)
		if err != nil {
			return tiler{}, err
		}
		t.byMode = append(t.byMode, mode)
	}
	return t, nil
}

// otherModes says what becomes of the modes that a tiler does not reach.
type otherModes bool

const (
	keepOthers otherModes = true
	dropOthers otherModes = false
)

func (t tiler) apply(a Layout, operation func(a, b Layout) (Layout, error), others otherModes) (Layout, error) {
	switch {
	case t.idle:
		return a, nil
	case t.byMode == nil:
		return operation(a, t.whole)
	}
	parts := a.Parts()
	if len(t.byMode) > len(parts) {
		return Layout{}, fmt.Errorf("a tiler applies mode by mode, but it has %d modes and %v has %d; "+
			"to use a shape as one layout, give its strides", len(t.byMode), a, len(parts))
	}
	for i, mode := range t.byMode {
		var err error
		parts[i], err = mode.apply(parts[i], operation, others)
		if err != nil {
			return Layout{}, fmt.Errorf("in mode %d: %w", i, err)
		}
	}
	if others == dropOthers {
		parts = parts[:len(t.byMode)]
	}
	return Join(parts...)
}

// unzip sorts a division or a product by this tiler into its inner modes and its outer ones.
func (t tiler) unzip(l Layout) (inner, outer Layout, err error) {
	parts := l.Parts()
	switch {
	case t.idle:
		return inner, outer, errors.New(`a mode that "_" leaves alone has no tile to gather`)
	case t.byMode == nil:
		return parts[0], parts[1], nil
	}
	inners := make([]Layout, len(t.byMode))
	for i, mode := range t.byMode {
		inners[i], parts[i], err = mode.unzip(parts[i])
		if err != nil {
			return inner, outer, err
		}
	}
	return Layout{parts: inners}, Layout{parts: parts}, nil
}

// byTiler makes an operation on two layouts take a tiler.
func byTiler(operation func(a, b Layout) (Layout, error), others otherModes) func(Layout, tiler) (Layout, error) {
	return func(a Layout, t tiler) (Layout, error) { return t.apply(a, operation, others) }
}

// zipped is [byTiler] with the inner modes gathered into a first mode and the outer into a second.
func zipped(operation func(a, b Layout) (Layout, error)) func(Layout, tiler) (Layout, error) {
	return func(a Layout, t tiler) (Layout, error) {
		logical, err := t.apply(a, operation, keepOthers)
		if err != nil {
			return Layout{}, err
		}
		inner, outer, err := t.unzip(logical)
		if err != nil {
			return Layout{}, err
		}
		return Join(inner, outer)
	}
}
