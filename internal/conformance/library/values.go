package library

import (
	"encoding/binary"
	"hash/crc32"
	"math"
)

// Recipe is a way to turn 64 random bits into an input. Each uses the whole width of its type, and only
// [AnyBits] can make an integer overflow. A reproducer spells out the same recipe in its own language.
type Recipe int

// The recipes. "Top" is the top bits, as many as the type has.
const (
	// AnyBits is the top.
	AnyBits Recipe = iota
	// Summands is the top divided by the number of ranks.
	Summands
	// Factors is, at index i, a quarter of the top on rank i mod n, 3 on the next rank, and 1 on the others.
	Factors
	// Truths is 0 half of the time, and otherwise has one bit set.
	Truths
	// Booleans is 0 or 1.
	Booleans
	// Fractions is a float with all of its digits, below 128 in size.
	Fractions
	// NearOne is a float within an eighth of 1.
	NearOne
	// WithNaN is NaN on rank 0, and [Fractions] elsewhere.
	WithNaN
	// Ties is a value from -2 to 1, with a place that differs from rank to rank.
	Ties
	// Records is one operand of the non-commutative operator.
	Records
)

// multiplier is the constant of [Values.bits].
const multiplier = 0x9e3779b97f4a7c15

// Values gives every input of a call its value.
type Values struct {
	Type     Type
	Operator Operator
	Recipe   Recipe
	Ranks    int
	// Salt differs from call to call, so that what an earlier call left in the library never passes.
	Salt uint32
}

// Values returns the inputs of the case's first call.
func (c Case) Values() Values {
	v := Values{Type: c.ElementType(), Operator: c.Operator, Ranks: c.Tile.Len()}
	c.Repeats = 0
	v.Salt = crc32.ChecksumIEEE(c.json())
	arithmetic := c.Function.Row().Combines && !c.Extreme
	switch number := v.Type.Number; {
	case number == Recorded:
		v.Recipe = Records
	case number == Located:
		v.Recipe = Ties
	case number == Boolean:
		v.Recipe = Booleans
	case number == Float && c.Extreme:
		v.Recipe = WithNaN
	case number == Float && c.Operator == Product:
		v.Recipe = NearOne
	case number == Float:
		v.Recipe = Fractions
	case c.Operator.Logical():
		v.Recipe = Truths
	case arithmetic && c.Operator == Sum:
		v.Recipe = Summands
	case arithmetic && c.Operator == Product:
		v.Recipe = Factors
	}
	return v
}

func (v *Values) bits(rank, index int) uint64 {
	x := (uint64(v.Salt)<<32 + uint64(rank)<<24 + uint64(index)) * multiplier
	return (x ^ x>>32) * multiplier
}

// input is one scalar of a rank's input.
func (v *Values) input(rank, index int) scalar {
	x := v.bits(rank, index)
	switch v.Recipe {
	case AnyBits:
		return v.top(x, 1)
	case Summands:
		return v.top(x, v.Ranks)
	case Factors:
		if rank == index%v.Ranks {
			return v.top(x, 4)
		}
		return pick(rank == (index+1)%v.Ranks, 3, 1)
	case Truths:
		return v.Type.wrap(scalar(x >> 63 << (x >> 32 % uint64(8*v.Type.Bytes))))
	case Booleans:
		return scalar(x >> 63)
	case NearOne:
		return floatScalar(1 + math.Ldexp(float64(int64(x)>>(67-v.Type.Digits)), 1-v.Type.Digits))
	case Ties:
		return scalar(uint32(int64(x)>>62)) | scalar(x>>32&0xffff*MaxRanks+uint64(rank))<<32
	case Records:
		return 1<<operandsShift | scalar(rank+1)<<orderShift | scalar(x>>32)
	}
	if v.Recipe == WithNaN && rank == 0 {
		return floatScalar(math.NaN())
	}
	return floatScalar(math.Ldexp(float64(int64(x)>>(63-v.Type.Digits)), int(x%8)-v.Type.Digits))
}

// top divides the top bits of x, rounding towards 0.
func (v *Values) top(x uint64, divisor int) scalar {
	spare := 64 - 8*v.Type.Bytes
	if v.Type.Number == Signed {
		return scalar(int64(x) >> spare / int64(divisor))
	}
	return scalar(x >> spare / uint64(divisor))
}

// fill gives memory that holds no input bytes of its own, so that copying one guard over another shows.
func (v *Values) fill(memory []byte, rank int) {
	mask := ^uint64(0)
	if v.Type.Number == Boolean {
		mask = 0x0101010101010101
	}
	for i := 0; i+8 <= len(memory); i += 8 {
		binary.NativeEndian.PutUint64(memory[i:], v.bits(MaxRanks+rank, i/8)&mask)
	}
}

// result folds the inputs at one index of the ranks from begin up to end, from left to right.
func (v *Values) result(begin, end, index int) scalar {
	total := v.input(begin, index)
	for rank := begin + 1; rank < end; rank++ {
		total = v.Operator.apply(&v.Type, total, v.input(rank, index))
	}
	if v.Operator == Average {
		return floatScalar(total.float() / float64(v.Ranks))
	}
	return total
}

// Rounds reports whether a result may depend on the order in which the library combines the inputs.
func (v *Values) Rounds() bool {
	return v.Type.Number == Float && v.Operator != Min && v.Operator != Max
}

// accepts reports whether a library may give got in place of the exact result want.
//
// For floats, with unit roundoff u, combining k operands in any order errs by at most (k-1)u/(1-(k-1)u) times
// the sum of their sizes, or times the size of their product (Higham, Accuracy and Stability of Numerical
// Algorithms, sections 3.1 and 4.2). Allowing 2ku covers that, a division for the average, and the error of
// want itself. The recipes keep clear of overflow; the smallest float16 is added for an average that underflows.
// TestFloatsMayRoundInAnyOrder guards this.
func (v *Values) accepts(got, want scalar, begin, end, index int) bool {
	switch {
	case got == want:
		return true
	case v.Operator.Logical():
		return (got != 0) == (want != 0)
	case !v.Rounds() || end-begin == 1:
		return false
	}
	size := math.Abs(want.float())
	if v.Operator != Product {
		size = 0
		for rank := begin; rank < end; rank++ {
			size += math.Abs(v.input(rank, index).float())
		}
	}
	if v.Operator == Average {
		size /= float64(v.Ranks)
	}
	allowed := math.Ldexp(size, 1-v.Type.Digits)
	if v.Operator == Average && v.Type.Digits == 11 {
		allowed += 0x1p-24
	}
	return math.Abs(got.float()-want.float()) <= float64(end-begin)*allowed
}

// Tolerance is at least what [Values.accepts] allows at any index. It is the one bound that a reproducer uses.
func (v *Values) Tolerance() float64 {
	n := float64(v.Ranks)
	size := 128 * n
	if v.Operator == Product {
		size = math.Pow(1.125, n)
	}
	return n * math.Ldexp(size, 1-v.Type.Digits)
}
