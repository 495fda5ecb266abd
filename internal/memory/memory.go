// Package memory keeps a command within a budget, so that it ends in a report or in one line and never
// in the runtime's dump.
//
// There are three defences. Code that can tell what it will need asks [Limit]. [Watch] stops the rest as
// it grows. And where the kernel would refuse one large allocation before any watch could see it,
// [Supervise] runs the command in a second process.
package memory

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/tilecheck/tilecheck/internal/words"
)

// ErrExhausted is the cause with which a watched context ends.
var ErrExhausted = errors.New("the memory budget ran out")

const (
	mebibyte  = 1 << 20
	unlimited = math.MaxInt64 / 2
)

// A Budget is how much memory a command may hold.
type Budget struct {
	Bytes int64
	// Source names what sets the budget, such as "ulimit -d".
	Source string
}

// Exhausted returns [ErrExhausted] with the size of the budget and what sets it.
func (b Budget) Exhausted() error {
	return fmt.Errorf("%w (%s, set by %s)", ErrExhausted, words.Bytes(b.Bytes), b.Source)
}

// AtMost returns the smaller of two budgets.
func (b Budget) AtMost(other Budget) Budget {
	if other.Bytes < b.Bytes {
		return other
	}
	return b
}

// ceiling is the most that the system lets the heap grow to.
var ceiling = sync.OnceValue(func() Budget {
	least := Budget{Bytes: unlimited, Source: "the address space"}
	for _, limit := range systemLimits() {
		least = least.AtMost(limit)
	}
	return least
})

// Default is the budget that the system allows. It leaves an eighth for stopping in good order.
func Default() Budget {
	budget := ceiling()
	budget.Bytes -= budget.Bytes / 8
	budget.Bytes = max(budget.Bytes/mebibyte, 1) * mebibyte
	return budget
}

type budgetKey struct{}

// With returns a context whose [Limit] is the budget. Nothing watches it.
func With(ctx context.Context, budget Budget) context.Context {
	return context.WithValue(ctx, budgetKey{}, budget)
}

// Of returns the budget of the command that ctx belongs to, or [Default] outside a command.
func Of(ctx context.Context) Budget {
	if budget, ok := ctx.Value(budgetKey{}).(Budget); ok {
		return budget
	}
	return Default()
}

// Limit returns how many bytes the whole process may hold. It is always above 0.
func Limit(ctx context.Context) int64 { return Of(ctx).Bytes }

// ParseSize reads a size. Its units are powers of 1,024, however they are spelt.
func ParseSize(text string) (int64, error) {
	digits := strings.TrimSuffix(strings.TrimSuffix(words.Fold(text), "b"), "i")
	scale := 1.0
	for i, unit := range []string{"k", "m", "g", "t"} {
		if number, ok := strings.CutSuffix(digits, unit); ok {
			digits = number
			scale = float64(int64(1) << (10 * (i + 1)))
			break
		}
	}
	size, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	size *= scale
	if err != nil || !(size >= 1 && size < 1<<62) {
		return 0, errors.New("it is not a size such as 512MiB or 2G")
	}
	return int64(size), nil
}
