package library

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/words"
)

// View is how the elements of a buffer lie in memory: a tensor's strides, or an MPI datatype's map.
type View string

// The views.
const (
	Contiguous View = "contiguous"
	// Offset is contiguous, at an odd offset into a larger storage.
	Offset View = "offset"
	// Strided has a gap after each element.
	Strided View = "strided"
	// Transposed is a matrix of two columns, stored column by column.
	Transposed View = "transposed"
	// Pairs puts each two elements at places 3 and 1 of five.
	Pairs View = "pairs"
)

// UnmarshalText reads a view's name in any letter case.
func (v *View) UnmarshalText(text []byte) error {
	*v = View(words.Fold(string(text)))
	return nil
}

// viewsByPlainness is the order in which a failure's views are simplified.
var viewsByPlainness = []View{Contiguous, Offset, Strided, Transposed, Pairs}

// Dense reports whether the elements follow one another.
func (v View) Dense() bool { return v == Contiguous || v == Offset }

// paired reports whether every block must have an even number of elements.
func (v View) paired() bool { return v == Transposed || v == Pairs }

// place is where element i of so many lies.
func (v View) place(i, length int) int {
	switch v {
	case Strided:
		return 2 * i
	case Transposed:
		return i%2*(length/2) + i/2
	case Pairs:
		return i/2*5 + 3 - i%2*2
	}
	return i
}

// PlaceInC is [View.place] as an expression of C, for the views that MPI has.
func (v View) PlaceInC(i string) string {
	switch v {
	case Strided:
		return fmt.Sprintf("2 * (%s)", i)
	case Pairs:
		return fmt.Sprintf("(%s) / 2 * 5 + 3 - (%[1]s) %% 2 * 2", i)
	}
	return i
}

// span is how much memory so many elements take, with their gaps.
func (v View) span(length int) int {
	switch v {
	case Strided:
		return 2 * length
	case Pairs:
		return length / 2 * 5
	}
	return length
}
