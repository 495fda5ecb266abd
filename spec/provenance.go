package spec

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
)

// Operator says what may be assumed of the operator that a collective combines with.
type Operator uint8

// The kinds of operator. The zero value is the default.
const (
	// Float is commutative only: any order will do, but all ranks must hold the same expression.
	Float Operator = iota
	// Exact is commutative and associative: any order will do.
	Exact
	// Ordered is associative only: operands must be in rank order.
	Ordered
)

func (o Operator) String() string { return [...]string{"float", "exact", "ordered"}[o] }

// ParseOperator reads "exact", "float" or "ordered", in any letter case.
func ParseOperator(text string) (Operator, error) {
	for _, o := range []Operator{Float, Exact, Ordered} {
		if strings.EqualFold(strings.TrimSpace(text), o.String()) {
			return o, nil
		}
	}
	return 0, fmt.Errorf("%.40q is not exact, float or ordered", text)
}

// Value is an expression over input chunks, interned in a [Terms]. Two values are equal exactly when
// they are the same expression, up to swapping two operands unless the operator is [Ordered].
type Value int32

// The values that every [Terms] has.
const (
	// Undefined is what nothing wrote. Whatever is combined with it is undefined too.
	Undefined Value = iota
	// Identity leaves alone whatever is combined with it.
	Identity
)

// Terms interns values. It is the provenance that a program's interpreter computes with.
// It is not safe for concurrent use.
type Terms struct {
	operator Operator
	terms    []term
	// inputs holds, for each rank in each round, its position in ranks and the values of its chunks.
	inputs map[rankInRound]*rankInputs
	ranks  []rankInRound
	// latest is the entry of inputs that was last asked for.
	latest *rankInputs
	// others holds the combinations that did not fit in term.firstUse.
	others map[[2]Value]Value
	prints []fingerprint
}

type rankInRound struct {
	rank  model.Rank
	round int
}

type rankInputs struct {
	position Value
	values   []Value
}

// term is a combination, or else an input chunk, whose left is the complement of a position in
// Terms.ranks and whose right is its slot.
type term struct {
	left, right Value
	// firstUse is the first combination in which this is the newer operand. Most terms have only one,
	// so most combinations are interned without hashing.
	firstUse Value
	size     int32
}

// NewTerms returns an empty table for one kind of operator.
func NewTerms(operator Operator) *Terms {
	return &Terms{operator: operator, terms: make([]term, Identity+1),
		inputs: map[rankInRound]*rankInputs{}, others: map[[2]Value]Value{}}
}

// Operator returns the kind of operator that the table was made for.
func (t *Terms) Operator() Operator { return t.operator }

// Len returns the number of values so far. They are numbered from 0, operands before their combinations.
func (t *Terms) Len() int { return len(t.terms) }

// Undefined returns [Undefined].
func (t *Terms) Undefined() Value { return Undefined }

// Identity returns [Identity].
func (t *Terms) Identity() Value { return Identity }

func (t *Terms) add(node term) Value {
	if len(t.terms) == cap(t.terms) {
		t.terms = slices.Grow(t.terms, len(t.terms)) // append alone would copy a large table many times
	}
	t.terms = append(t.terms, node)
	return Value(len(t.terms) - 1)
}

// Input returns the value that stands for a chunk of input.
func (t *Terms) Input(element model.Element) Value {
	owner, of := rankInRound{element.Rank, element.Round}, t.latest
	if of == nil || t.ranks[of.position] != owner {
		of = t.inputs[owner]
	}
	if of == nil {
		of = &rankInputs{position: Value(len(t.ranks))}
		t.inputs[owner] = of
		t.ranks = append(t.ranks, owner)
	}
	t.latest = of
	for len(of.values) <= element.Slot {
		of.values = append(of.values, t.add(term{left: ^of.position, right: Value(len(of.values)), size: 1}))
	}
	return of.values[element.Slot]
}

// Combine returns left + right.
func (t *Terms) Combine(left, right Value) Value {
	switch {
	case left == Undefined || right == Identity:
		return left
	case right == Undefined || left == Identity:
		return right
	}
	newer := max(left, right)
	if t.operator != Ordered {
		left, right = min(left, right), newer
	}
	node := term{left: left, right: right, size: int32(min(t.Size(left)+t.Size(right), math.MaxInt32))}
	first := t.terms[newer].firstUse
	if first == Undefined {
		first = t.add(node)
		t.terms[newer].firstUse = first
	}
	if t.terms[first].left == left && t.terms[first].right == right {
		return first
	}
	value, ok := t.others[[2]Value{left, right}]
	if !ok {
		value = t.add(node)
		t.others[[2]Value{left, right}] = value
	}
	return value
}

// Size returns the number of input chunks in a value, with repeats, up to 2^31 - 1.
func (t *Terms) Size(v Value) int { return int(t.terms[v].size) }

// Element returns the chunk of input that a value is, if it is one.
func (t *Terms) Element(v Value) (model.Element, bool) {
	node := t.terms[v]
	if node.left >= 0 {
		return model.Element{}, false
	}
	owner := t.ranks[^node.left]
	return model.Element{Rank: owner.rank, Slot: int(node.right), Round: owner.round}, true
}

// Operands returns the two sides of a value, if it is a combination.
func (t *Terms) Operands(v Value) (left, right Value, ok bool) {
	if node := t.terms[v]; node.left > 0 {
		return node.left, node.right, true
	}
	return Undefined, Undefined, false
}

// Leaves appends the first limit input chunks of a value to list, from left to right.
func (t *Terms) Leaves(list []Value, v Value, limit int) []Value {
	for stack := []Value{v}; len(stack) > 0 && limit > 0; {
		v, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if left, right, ok := t.Operands(v); ok {
			stack = append(stack, right, left)
		} else if v > Identity {
			list, limit = append(list, v), limit-1
		}
	}
	return list
}

// spelledOut is the most operands that Format writes.
const spelledOut = 8

// Format writes a value as "(r0[0] + r1[0]) + r2[0]". It shortens a large one.
func (t *Terms) Format(v Value) string {
	if element, ok := t.Element(v); ok {
		return element.String()
	}
	left, right, ok := t.Operands(v)
	switch {
	case v == Identity:
		return "the identity"
	case !ok:
		return "an undefined value"
	case t.Size(v) > spelledOut:
		return fmt.Sprintf("a combination of %d chunks", t.Size(v))
	case t.operator != Ordered && t.least(right) < t.least(left):
		left, right = right, left
	}
	return t.bracket(left) + " + " + t.bracket(right)
}

func (t *Terms) least(v Value) Value {
	if left, right, ok := t.Operands(v); ok {
		return min(t.least(left), t.least(right))
	}
	return v
}

func (t *Terms) bracket(v Value) string {
	if t.Size(v) > 1 {
		return "(" + t.Format(v) + ")"
	}
	return t.Format(v)
}
