package library

import (
	"encoding/binary"
	"fmt"
	"math"
)

// Number is a family of types that share their arithmetic.
type Number int

// The families of type.
const (
	Signed Number = iota
	Unsigned
	// Octets have bitwise operators but no arithmetic, as MPI_BYTE.
	Octets
	Boolean
	Float
	// Located is two 32-bit ints, a value and then its place, as MPI_2INT.
	Located
	// Recorded is the operand of the non-commutative operator; see [record].
	Recorded
)

// Type is the type of a buffer's elements. An element is one scalar, or several side by side.
type Type struct {
	// Name is the library's own. It is empty for the default, a 32-bit int.
	Name   string
	Number Number
	// Bytes is the size of a scalar, and Lanes the scalars in an element: 2 for a complex number.
	Bytes, Lanes int
	// Digits is the precision of a float in bits: 8 for bfloat16, and 11, 24 or 53 for those of IEEE 754.
	Digits int
	// Operators lists those that the library defines on the type.
	Operators OperatorSet
}

var (
	defaultType   = Type{Number: Signed, Bytes: 4, Lanes: 1}
	recordingType = Type{Number: Recorded, Bytes: 8, Lanes: 3}
)

// MarshalText writes the type's name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.Name), nil }

// UnmarshalText reads only the name. The rest is for a driver's list of types to supply.
func (t *Type) UnmarshalText(text []byte) error {
	t.Name = string(text)
	return nil
}

// Width is the size of an element in bytes.
func (t Type) Width() int { return t.Bytes * t.Lanes }

// scalar is a value of any type: an integer extended to 64 bits by its sign, or the bits of a float64.
type scalar uint64

func floatScalar(value float64) scalar { return scalar(math.Float64bits(value)) }
func (s scalar) float() float64        { return math.Float64frombits(uint64(s)) }

// wrap drops the bits that an integer type has no room for.
func (t Type) wrap(s scalar) scalar {
	spare := 64 - 8*t.Bytes
	if t.Number == Signed {
		return scalar(int64(s<<spare) >> spare)
	}
	return s << spare >> spare
}

// load reads the scalar at a position in memory.
func (t *Type) load(memory []byte, position int) scalar {
	var bits uint64
	switch t.Bytes {
	case 1:
		bits = uint64(memory[position])
	case 2:
		bits = uint64(binary.NativeEndian.Uint16(memory[2*position:]))
	case 4:
		bits = uint64(binary.NativeEndian.Uint32(memory[4*position:]))
	default:
		return scalar(binary.NativeEndian.Uint64(memory[8*position:]))
	}
	switch t.Digits {
	case 8:
		return floatScalar(float64(math.Float32frombits(uint32(bits) << 16)))
	case 11:
		return floatScalar(fromHalf(uint16(bits)))
	case 24:
		return floatScalar(float64(math.Float32frombits(uint32(bits))))
	}
	return t.wrap(scalar(bits))
}

// store writes a scalar, which the type must be able to hold exactly.
func (t *Type) store(memory []byte, position int, s scalar) {
	bits := uint64(s)
	switch t.Digits {
	case 8:
		bits = uint64(math.Float32bits(float32(s.float())) >> 16)
	case 11:
		bits = uint64(toHalf(s.float()))
	case 24:
		bits = uint64(math.Float32bits(float32(s.float())))
	}
	switch t.Bytes {
	case 1:
		memory[position] = byte(bits)
	case 2:
		binary.NativeEndian.PutUint16(memory[2*position:], uint16(bits))
	case 4:
		binary.NativeEndian.PutUint32(memory[4*position:], uint32(bits))
	default:
		binary.NativeEndian.PutUint64(memory[8*position:], bits)
	}
}

// halfScale is the ratio of a float32 to the float16 that has the same exponent and fraction fields.
const halfScale = 0x1p-112

func fromHalf(half uint16) float64 {
	bits := uint32(half&0x8000)<<16 | uint32(half&0x7fff)<<13
	if half&0x7c00 == 0x7c00 { // an infinity or a NaN
		bits |= 0x7f800000
	}
	return float64(math.Float32frombits(bits)) / halfScale
}

func toHalf(value float64) uint16 {
	bits := math.Float32bits(float32(value * halfScale))
	return uint16(bits>>16)&0x8000 | uint16(bits>>13)&0x7fff
}

// text writes a scalar as a program would print it.
func (t Type) text(s scalar) string {
	switch {
	case t.Number == Signed:
		return fmt.Sprint(int64(s))
	case t.Number == Float && t.Bytes < 8:
		return fmt.Sprint(float32(s.float()))
	case t.Number == Float:
		return fmt.Sprint(s.float())
	case t.Number == Located:
		return fmt.Sprintf("{%d, %d}", int32(s), int32(s>>32))
	case t.Number == Recorded:
		return fmt.Sprintf("%#x", uint64(s))
	}
	return fmt.Sprint(uint64(s))
}
