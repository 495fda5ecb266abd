package layout

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

var swizzle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(sw?|swizzle)\s*[<(_]|swizzle`) })

// refuseByName knows the parts of CuTe's notation that describe no layout of ours.
func refuseByName(expression string) error {
	switch {
	case swizzle().MatchString(expression):
		return errors.New("swizzles are not supported: a swizzled layout is no sum of strides")
	case strings.Contains(expression, "@"):
		return errors.New(`basis strides ("@") are not supported: they give coordinates, not offsets`)
	case strings.Contains(expression, "?"):
		return errors.New(`dynamic values ("?") are not supported: write the number in their place`)
	}
	return nil
}

// bindMakeLayout takes a shape, a shape and a stride, or layouts to put side by side.
func bindMakeLayout(args *arguments) func() (Value, error) {
	switch count := len(args.values); {
	case count == 1 && args.allTuples():
		shape := next[Tuple](args)
		return func() (Value, error) { return Compact(shape) }
	case count == 2 && args.allTuples():
		shape := next[Tuple](args)
		stride := next[Tuple](args)
		return func() (Value, error) { return New(shape, stride) }
	}
	var parts []Layout
	for len(args.values) > 0 {
		parts = append(parts, args.layout())
	}
	return func() (Value, error) { return Join(parts...) }
}

// bindIdx2Crd takes a layout and an index, or CuTe's own order: an index, a shape and perhaps a stride.
func bindIdx2Crd(args *arguments) func() (Value, error) {
	var l Layout
	var index int
	if args.allTuples() && (len(args.values) == 3 || len(args.values) == 2 && !args.values[1].(Tuple).isNumber()) {
		index = args.number()
		l = args.shapeAndStride()
	} else {
		l = args.layout()
		index = args.number()
	}
	return func() (Value, error) { return l.coordinateAt(index) }
}

// bindCrd2Idx takes a layout and a coordinate, or CuTe's own order: a coordinate, a shape and a stride.
func bindCrd2Idx(args *arguments) func() (Value, error) {
	var l Layout
	var coordinate Tuple
	if args.allTuples() && len(args.values) == 3 {
		coordinate = next[Tuple](args)
		l = args.shapeAndStride()
	} else {
		l = args.layout()
		coordinate = next[Tuple](args)
	}
	return func() (Value, error) { return asTuple(l.Crd2Idx(coordinate)) }
}

// coordinateAt is CuTe's idx2crd with strides: each mode's digit is the offset over its stride, modulo
// its extent. It refuses where that coordinate does not give the offset back.
func (l Layout) coordinateAt(offset int) (Tuple, error) {
	strides := l.Stride().Flat()
	coordinate := l.Shape().refill(func(extent int) int {
		stride := strides[0]
		strides = strides[1:]
		if stride == 0 {
			return 0
		}
		return offset / stride % extent
	})
	back, err := l.Crd2Idx(coordinate)
	if err != nil || back == offset {
		return coordinate, err
	}
	if l.Cosize() == l.Size() && offset >= l.Size() {
		return Tuple{}, l.checkIndex(offset)
	}
	return Tuple{}, fmt.Errorf("dividing %d by the strides of %v gives %v, whose offset is %d; "+
		"to split an index by the shape alone, leave the strides out", offset, l, coordinate, back)
}

func (a *arguments) allTuples() bool {
	for _, value := range a.values {
		if _, ok := value.(Tuple); !ok {
			return false
		}
	}
	return true
}

func (a *arguments) shapeAndStride() Layout {
	if len(a.values) < 2 {
		return a.layout()
	}
	shape := next[Tuple](a)
	l, err := New(shape, next[Tuple](a))
	a.fail(err)
	return l
}

func (a *arguments) tiler() tiler {
	t, err := tilerOf(next[Value](a))
	a.fail(err)
	return t
}

// rest takes all the arguments that are left.
func (a *arguments) rest() []Value {
	values := a.values
	a.values = nil
	return values
}

// tilerLiteral reads "_", or a list in angle brackets or round ones whose items are not all shapes.
// If there is none, it consumes nothing.
func (p *parser) tilerLiteral(depth int) (value Value, found bool, err error) {
	p.skipSpace()
	start := p.rest
	if after, ok := strings.CutPrefix(start, "_"); ok && strings.IndexAny(strings.TrimSpace(after), ",)>") == 0 {
		p.rest = after
		return tiler{idle: true}, true, nil
	}
	_, notShape := p.tuple(0)
	p.rest = start
	closing := ">"
	switch {
	case p.take("<"):
	case notShape != nil && !errors.Is(notShape, errTooDeep) && p.take("("):
		closing = ")"
	default:
		return nil, false, nil
	}
	values, err := parseListUntil(p, closing, depth, p.expression)
	if err != nil {
		return nil, true, err
	}
	value, err = tilerByMode(values)
	return value, true, err
}
