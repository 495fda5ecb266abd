package layout

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Value is what an expression gives: a [Layout], a [Padded] matrix, or a [Tuple], which is a number
// or a coordinate.
type Value interface{ isValue() }

func (Layout) isValue() {}
func (Padded) isValue() {}
func (Tuple) isValue()  {}

// Evaluate reads a layout, or a call such as "composition((4,2):(1,8), 2:2)" whose arguments may be
// calls in turn. [Functions] lists what can be called. As in CuTe, a bare shape that is the second
// argument of a composition, a division or a product applies mode by mode.
func Evaluate(expression string) (Value, error) {
	if err := refuseByName(expression); err != nil {
		return nil, err
	}
	return parseAll(expression, func(p *parser) (Value, error) {
		isCall := p.atName()
		value, err := p.expression(0)
		if shape, isTuple := value.(Tuple); isTuple && !isCall && err == nil {
			return Compact(shape)
		}
		if _, isTiler := value.(tiler); isTiler && err == nil {
			return nil, errors.New("a tiler is no layout: give it to a composition, a division or a product")
		}
		return value, err
	})
}

// Functions lists how each function of [Evaluate] is called.
func Functions() []string { return each(functions(), function.String) }

func (p *parser) atName() bool {
	p.skipSpace()
	return strings.IndexFunc(p.rest, unicode.IsLetter) == 0
}

func (p *parser) expression(depth int) (Value, error) {
	if p.atName() {
		return p.call(depth)
	}
	if depth > 0 {
		if value, found, err := p.tilerLiteral(depth); found {
			return value, err
		}
	}
	shape, err := p.tuple(0)
	if err != nil {
		return nil, err
	}
	if shape.isNumber() && (p.take("x") || p.take("X") || p.take("×")) {
		cols, err := p.tuple(0)
		return List(shape, cols), err
	}
	if !p.take(":") {
		return shape, nil
	}
	stride, err := p.tuple(0)
	if err != nil {
		return nil, err
	}
	return New(shape, stride)
}

func (p *parser) call(depth int) (Value, error) {
	name := strings.ToLower(p.span(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }))
	known := functions()
	at := slices.IndexFunc(known, func(f function) bool { return f.name == name })
	if at < 0 {
		names := each(known, func(f function) string { return f.name })
		return nil, fmt.Errorf("%.40q is not one of %s", name, words.List(names, 0))
	}
	if !p.take("(") {
		return nil, p.expected(`"("`)
	}
	values, err := parseList(p, depth, p.expression)
	if err != nil {
		return nil, err
	}
	args := arguments{values: values}
	apply := known[at].bind(&args)
	if errors.Is(args.err, errMisuse) || args.err == nil && len(args.values) > 0 {
		return nil, fmt.Errorf("%s is called as %v", name, known[at])
	}
	var value Value
	err = args.err
	if err == nil {
		value, err = apply()
	}
	if err != nil {
		return nil, fmt.Errorf("%s is refused: %w", name, err)
	}
	return value, nil
}

var errMisuse = errors.New("an argument is missing or of the wrong kind")

// arguments hands out a call's values from the left, and remembers the first that will not do.
type arguments struct {
	values []Value
	err    error
}

func (a *arguments) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func next[T Value](a *arguments) (value T) {
	ok := len(a.values) > 0
	if ok {
		value, ok = a.values[0].(T)
		a.values = a.values[1:]
	}
	if !ok {
		a.fail(errMisuse)
	}
	return value
}

func (a *arguments) layout() (l Layout) {
	switch value := next[Value](a).(type) {
	case Layout:
		l = value
	case Padded:
		l = value.layout
	case Tuple:
		var err error
		l, err = Compact(value)
		a.fail(err)
	case tiler:
		a.fail(errMisuse)
	}
	return l
}

func (a *arguments) number() int {
	t := next[Tuple](a)
	if !t.isNumber() {
		a.fail(errMisuse)
	}
	return t.value
}

// pair takes 5x7, (5,7), or 5 and then 7.
func (a *arguments) pair() Shape2D {
	t := next[Tuple](a)
	if t.isNumber() {
		return Shape2D{t.value, a.number()}
	}
	numbers := t.Flat()
	if len(numbers) != 2 {
		a.fail(errMisuse)
		return Shape2D{}
	}
	return Shape2D{numbers[0], numbers[1]}
}
