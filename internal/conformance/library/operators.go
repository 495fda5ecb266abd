package library

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Operator is a built-in way to combine two values.
type Operator int

// The operators.
const (
	Sum Operator = iota
	Product
	Min
	Max
	BitAnd
	BitOr
	BitXor
	LogicalAnd
	LogicalOr
	LogicalXor
	MinLoc
	MaxLoc
	Average
)

var operatorNames = []string{
	"sum", "product", "min", "max", "band", "bor", "bxor", "land", "lor", "lxor", "minloc", "maxloc", "avg",
}

func (o Operator) String() string { return operatorNames[o] }

// MarshalText writes the operator's name.
func (o Operator) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads an operator's name.
func (o *Operator) UnmarshalText(text []byte) error {
	i := slices.Index(operatorNames, words.Fold(string(text)))
	if i < 0 {
		return fmt.Errorf("the operator %.40q is not %s", text, words.Choices(operatorNames))
	}
	*o = Operator(i)
	return nil
}

// Logical reports whether only the truth of the operands and of the result matters.
func (o Operator) Logical() bool { return o == LogicalAnd || o == LogicalOr || o == LogicalXor }

// OperatorSet is a set of operators.
type OperatorSet uint

// Operators makes a set.
func Operators(operators ...Operator) (set OperatorSet) {
	for _, o := range operators {
		set |= 1 << o
	}
	return set
}

func (s OperatorSet) has(o Operator) bool { return s&(1<<o) != 0 }

func (s OperatorSet) list() (operators []Operator) {
	for o := range Operator(len(operatorNames)) {
		if s.has(o) {
			operators = append(operators, o)
		}
	}
	return operators
}

// apply combines two scalars of a type. Floats are combined as float64, and an average is left as a sum.
func (o Operator) apply(t *Type, left, right scalar) scalar {
	switch t.Number {
	case Recorded:
		return record(left, right)
	case Float:
		return floatScalar(o.applyToFloats(left.float(), right.float()))
	case Located:
		if int32(left) == int32(right) {
			return min(left, right) // of equal values, the one with the lower place
		}
		return pick((int32(left) < int32(right)) == (o == MinLoc), left, right)
	}
	switch o {
	case Sum:
		return t.wrap(left + right)
	case Product:
		return t.wrap(left * right)
	case Min, Max:
		less := left < right
		if t.Number == Signed {
			less = int64(left) < int64(right)
		}
		return pick(less == (o == Min), left, right)
	case BitAnd:
		return left & right
	case BitOr:
		return left | right
	case BitXor:
		return left ^ right
	case LogicalAnd:
		return pick(left != 0 && right != 0, 1, 0)
	case LogicalOr:
		return pick(left != 0 || right != 0, 1, 0)
	}
	return pick((left != 0) != (right != 0), 1, 0)
}

func (o Operator) applyToFloats(left, right float64) float64 {
	switch o {
	case Product:
		return left * right
	case Min:
		return min(left, right)
	case Max:
		return max(left, right)
	}
	return left + right
}

func pick(first bool, a, b scalar) scalar {
	if first {
		return a
	}
	return b
}

// A recorded scalar has three fields. From the top: how many operands it was made of (6 bits), their
// ranks plus 1 as digits from left to right (26 bits), and their sum (32 bits). The base is odd, so no
// digit is ever shifted out: past 8 ranks the digits become a hash of the order.
const (
	operandsShift = 58
	orderShift    = 32
	orderMask     = 1<<26 - 1
	orderBase     = 9
)

// record appends the right operand's digits to the left's: it is associative, and not commutative.
func record(left, right scalar) scalar {
	order := left >> orderShift
	for range right >> operandsShift {
		order *= orderBase
	}
	order += right >> orderShift
	operands := left>>operandsShift + right>>operandsShift
	return operands<<operandsShift | order&orderMask<<orderShift | scalar(uint32(left+right))
}

// recordedRanks reads the digits of a recorded scalar. They mean nothing past 8 ranks.
func recordedRanks(s scalar) []int {
	ranks := make([]int, s>>operandsShift)
	order := s >> orderShift & orderMask
	for i := range slices.Backward(ranks) {
		ranks[i] = int(order%orderBase) - 1
		order /= orderBase
	}
	return ranks
}
