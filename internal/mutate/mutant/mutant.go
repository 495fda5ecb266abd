// Package mutant is the switches that mutated code is compiled with. Each operator becomes a call that acts
// as the operator does, unless the environment names its mutant. So one build serves every mutant.
package mutant

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"sync/atomic"
)

// The environment variables that control a test binary.
const (
	// ActiveVariable holds the ID of the mutant to switch on.
	ActiveVariable = "MUTANT"
	// LogVariable names a file. It gets a line with the ID of each mutant that would have given another value.
	LogVariable = "MUTANT_LOG"
)

// An ID numbers a mutant, from 1 to below [Limit].
type ID int

// Limit is above every ID.
const Limit = 1 << 16

var (
	active, _ = strconv.Atoi(os.Getenv(ActiveVariable))
	log, _    = os.OpenFile(os.Getenv(LogVariable), os.O_WRONLY|os.O_APPEND, 0)
	logged    [Limit]atomic.Bool
)

func pick[T comparable](id ID, original, mutated T) T {
	if int(id) == active {
		return mutated
	}
	if log != nil && original != mutated && !logged[id].Load() {
		logged[id].Store(true)
		fmt.Fprintln(log, id)
	}
	return original
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

type number interface{ integer | ~float32 | ~float64 }

// Negated is true for the active mutant only, to be compared with the outcome of a comparison.
func Negated(id ID) bool { return pick(id, false, true) }

// Less is < or <=.
func Less[T cmp.Ordered](id ID, a, b T) bool { return pick(id, a < b, a <= b) }

// AtMost is <= or <.
func AtMost[T cmp.Ordered](id ID, a, b T) bool { return pick(id, a <= b, a < b) }

// Greater is > or >=.
func Greater[T cmp.Ordered](id ID, a, b T) bool { return pick(id, a > b, a >= b) }

// AtLeast is >= or >.
func AtLeast[T cmp.Ordered](id ID, a, b T) bool { return pick(id, a >= b, a > b) }

// Plus is + or -.
func Plus[T number](id ID, a, b T) T { return pick(id, a+b, a-b) }

// Minus is - or +.
func Minus[T number](id ID, a, b T) T { return pick(id, a-b, a+b) }

// Times is * or /.
func Times[T number](id ID, a, b T) T {
	if b == 0 && int(id) != active {
		return pick(id, a*b, 1) // only the mutant divides by zero
	}
	return pick(id, a*b, a/b)
}

// Over is / or *.
func Over[T number](id ID, a, b T) T { return pick(id, a/b, a*b) }

// Modulo is % or *.
func Modulo[T integer](id ID, a, b T) T { return pick(id, a%b, a*b) }

// Opposite is a minus sign, or none.
func Opposite[T number](id ID, a T) T { return pick(id, -a, a) }

// Step adds one to a counter for ++, or takes one for --. Its mutant does the other.
func Step[T number](id ID, counter T, up bool) T {
	if up {
		return pick(id, counter+1, counter-1)
	}
	return pick(id, counter-1, counter+1)
}
