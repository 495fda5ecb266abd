package mpi

import (
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
)

// The operators that MPI defines on each group of types (MPI 4.0, section 6.9.2).
var (
	arithmetic = library.Operators(library.Sum, library.Product, library.Min, library.Max)
	bitwise    = library.Operators(library.BitAnd, library.BitOr, library.BitXor)
	logical    = library.Operators(library.LogicalAnd, library.LogicalOr, library.LogicalXor)
)

func signed(name string, bytes int) library.Type {
	return library.Type{Name: name, Number: library.Signed, Bytes: bytes, Lanes: 1, Operators: arithmetic | bitwise | logical}
}

func unsigned(name string, bytes int) library.Type {
	t := signed(name, bytes)
	t.Number = library.Unsigned
	return t
}

// multiLanguage is an integer type that has no logical operators.
func multiLanguage(name string) library.Type {
	t := signed(name, 8)
	t.Operators = arithmetic | bitwise
	return t
}

// types has the sizes of a 64-bit Unix. The driver refuses to go on with a type whose size is another.
var types = []library.Type{
	signed("MPI_INT", 4), unsigned("MPI_UNSIGNED", 4),
	signed("MPI_SIGNED_CHAR", 1), unsigned("MPI_UNSIGNED_CHAR", 1),
	signed("MPI_SHORT", 2), unsigned("MPI_UNSIGNED_SHORT", 2),
	signed("MPI_LONG", 8), unsigned("MPI_UNSIGNED_LONG", 8),
	signed("MPI_LONG_LONG", 8), unsigned("MPI_UNSIGNED_LONG_LONG", 8),
	signed("MPI_INT8_T", 1), unsigned("MPI_UINT8_T", 1),
	signed("MPI_INT16_T", 2), unsigned("MPI_UINT16_T", 2),
	signed("MPI_INT32_T", 4), unsigned("MPI_UINT32_T", 4),
	signed("MPI_INT64_T", 8), unsigned("MPI_UINT64_T", 8),
	multiLanguage("MPI_AINT"), multiLanguage("MPI_OFFSET"), multiLanguage("MPI_COUNT"),
	{Name: "MPI_BYTE", Number: library.Octets, Bytes: 1, Lanes: 1, Operators: bitwise},
	{Name: "MPI_C_BOOL", Number: library.Boolean, Bytes: 1, Lanes: 1, Operators: logical},
	{Name: "MPI_2INT", Number: library.Located, Bytes: 8, Lanes: 1, Operators: library.Operators(library.MinLoc, library.MaxLoc)},
	{Name: "MPI_FLOAT", Number: library.Float, Bytes: 4, Lanes: 1, Digits: 24, Operators: arithmetic},
	{Name: "MPI_DOUBLE", Number: library.Float, Bytes: 8, Lanes: 1, Digits: 53, Operators: arithmetic},
}

// views is in the order in which the driver numbers them.
var views = []library.View{library.Contiguous, library.Strided, library.Pairs}

// recorded is the driver's name for both the non-commutative operator and its type.
const recorded = "recorded"

func typeName(c library.Case) string {
	switch {
	case c.Recording:
		return recorded
	case c.Type.Name == "":
		return "MPI_INT"
	}
	return c.Type.Name
}

func operatorName(c library.Case) string {
	switch {
	case c.Recording:
		return recorded
	case c.Operator == library.Product:
		return "MPI_PROD"
	}
	return "MPI_" + strings.ToUpper(c.Operator.String())
}
