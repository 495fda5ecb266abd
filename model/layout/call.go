package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Op names an operation, as the conformance protocol does.
type Op string

// The operations, each with the fields of a [Call] that it reads.
const (
	OpEval           Op = "eval"            // A and the index N
	OpIdx2Crd        Op = "idx2crd"         // A and the index N
	OpCrd2Idx        Op = "crd2idx"         // A and the coordinate B
	OpCoalesce       Op = "coalesce"        // A
	OpComposition    Op = "composition"     // A and the layout B
	OpComplement     Op = "complement"      // A and the cotarget N, by default 1
	OpLogicalDivide  Op = "logical_divide"  // A and the layout B
	OpLogicalProduct Op = "logical_product" // A and the layout B
	OpRightInverse   Op = "right_inverse"   // A
)

// Ops lists the operations that [Apply] knows.
func Ops() []Op {
	return []Op{
		OpEval, OpIdx2Crd, OpCrd2Idx, OpCoalesce, OpComposition, OpComplement,
		OpLogicalDivide, OpLogicalProduct, OpRightInverse,
	}
}

// Call is an operation and its arguments, as text.
type Call struct {
	Op Op     `json:"op"`
	A  string `json:"a"`
	B  string `json:"b,omitempty"`
	N  *int   `json:"n,omitempty"`
}

// String writes the call as an expression, such as "composition((4,2):(1,8), 2:2)".
func (c Call) String() string {
	arguments := []string{c.A}
	if c.B != "" {
		arguments = append(arguments, c.B)
	} else if c.N != nil {
		arguments = append(arguments, strconv.Itoa(*c.N))
	}
	return string(c.Op) + "(" + strings.Join(arguments, ", ") + ")"
}

// MaxListed is the size of the largest layout whose offsets an [Answer] lists.
const MaxListed = 1 << 20

// Answer is the outcome of a [Call].
type Answer struct {
	// Result is a layout, a coordinate or a number.
	Result string `json:"result"`
	// Offsets are those of the result if it is a layout, and those of A for [OpEval].
	Offsets []int `json:"offsets,omitempty"`
}

// Apply carries out a call. The error says why it is refused.
func Apply(c Call) (Answer, error) {
	if !slices.Contains(Ops(), c.Op) {
		return Answer{}, fmt.Errorf("%.40q is not one of %s", c.Op, words.List(Ops(), 0))
	}
	a, err := Parse(c.A)
	if err != nil {
		return Answer{}, fmt.Errorf("a: %w", err)
	}
	switch c.Op {
	case OpEval, OpIdx2Crd:
		return c.atIndex(a)
	case OpCrd2Idx:
		return c.atCoordinate(a)
	}
	result, err := c.transform(a)
	if err != nil {
		return Answer{}, err
	}
	return Answer{result.String(), listed(result)}, nil
}

func (c Call) atIndex(a Layout) (Answer, error) {
	if c.N == nil {
		return Answer{}, fmt.Errorf("%s needs an index, n", c.Op)
	}
	if err := a.checkIndex(*c.N); err != nil {
		return Answer{}, err
	}
	if c.Op == OpIdx2Crd {
		return Answer{Result: a.coordinate(*c.N).String()}, nil
	}
	return Answer{strconv.Itoa(offsetIn(a.Modes(), *c.N)), listed(a)}, nil
}

func (c Call) atCoordinate(a Layout) (Answer, error) {
	coordinate, err := ParseTuple(c.B)
	if err != nil {
		return Answer{}, fmt.Errorf("b: %w", err)
	}
	offset, err := a.Crd2Idx(coordinate)
	if err != nil {
		return Answer{}, err
	}
	return Answer{Result: strconv.Itoa(offset)}, nil
}

func (c Call) transform(a Layout) (Layout, error) {
	switch c.Op {
	case OpCoalesce:
		return Coalesce(a), nil
	case OpRightInverse:
		return RightInverse(a)
	case OpComplement:
		if c.N == nil {
			return Complement(a, 1)
		}
		return Complement(a, *c.N)
	}
	b, err := Parse(c.B)
	switch {
	case err != nil:
		return Layout{}, fmt.Errorf("b: %w", err)
	case c.Op == OpLogicalDivide:
		return LogicalDivide(a, b)
	case c.Op == OpLogicalProduct:
		return LogicalProduct(a, b)
	}
	return Composition(a, b)
}

func listed(l Layout) []int {
	if l.Size() > MaxListed {
		return nil
	}
	return slices.AppendSeq(make([]int, 0, l.Size()), l.Offsets())
}
