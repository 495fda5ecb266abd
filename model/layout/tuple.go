package layout

import (
	"slices"
	"strconv"
	"strings"
)

// Tuple is a whole number, or a list of tuples. Shapes, strides and coordinates are tuples.
type Tuple struct {
	value int
	items []Tuple // empty for a number
}

// Int returns the tuple that is one number.
func Int(value int) Tuple { return Tuple{value: value} }

// List returns the tuple of the given items, of which there must be at least one.
func List(items ...Tuple) Tuple { return Tuple{items: slices.Clone(items)} }

// Ints returns the list of the given numbers, of which there must be at least one.
func Ints(values ...int) Tuple { return Tuple{items: each(values, Int)} }

// Items returns a copy of a list's items. A number has none.
func (t Tuple) Items() []Tuple { return slices.Clone(t.items) }

// Flat returns the numbers from left to right.
func (t Tuple) Flat() []int {
	if t.isNumber() {
		return []int{t.value}
	}
	return slices.Concat(each(t.items, Tuple.Flat)...)
}

func (t Tuple) isNumber() bool { return len(t.items) == 0 }

// String writes the form that [ParseTuple] reads, without spaces.
func (t Tuple) String() string {
	if t.isNumber() {
		return strconv.Itoa(t.value)
	}
	return "(" + strings.Join(each(t.items, Tuple.String), ",") + ")"
}

// refill returns a tuple nested like t, whose numbers are next(old number) from left to right.
func (t Tuple) refill(next func(int) int) Tuple {
	if t.isNumber() {
		return Int(next(t.value))
	}
	return Tuple{items: each(t.items, func(item Tuple) Tuple { return item.refill(next) })}
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
