package geometry

import (
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model/layout"
)

// WrongClaim says how a claimed answer differs from the value of an expression, or returns "". Any
// spelling of the same offsets is right, except that a composition, a division or a product promises modes
// too. It works from the modes, so the size does not matter. An error means that the claim cannot be read.
func WrongClaim(expression string, value layout.Value, claim string) (string, error) {
	var want layout.Layout
	switch value := value.(type) {
	case layout.Tuple:
		got, err := layout.ParseTuple(claim)
		if err != nil || got.String() == value.String() {
			return "", err
		}
		return fmt.Sprintf("the answer is %v", value), nil
	case layout.Padded:
		want = value.Layout()
	case layout.Layout:
		want = value
	}
	got, err := layout.Parse(claim)
	if err != nil {
		return "", err
	}
	if got.Size() != want.Size() {
		return fmt.Sprintf("its size is %d, not %d", got.Size(), want.Size()), nil
	}
	if index, differ := firstDifferentIndex(got, want); differ {
		gotOffset, _ := got.Offset(index) // the index is inside both
		wantOffset, _ := want.Offset(index)
		return fmt.Sprintf("it gives offset %d at index %d, not %d", gotOffset, index, wantOffset), nil
	}
	if promisesModes(expression) && !keepsModes(got, want) {
		return fmt.Sprintf("its offsets are right, but its shape %v does not keep the modes of %v", got.Shape(), want.Shape()), nil
	}
	return "", nil
}

// firstDifferentIndex compares two layouts of one size. Coalesced, equal functions have equal modes. So
// the offsets agree up to the first mode that differs: at its first step if the strides differ, and
// otherwise where the shorter ends, since the mode after that one does not carry on from it.
// TestAClaimIsJudgedAsByListing guards this.
func firstDifferentIndex(a, b layout.Layout) (index int, differ bool) {
	others := layout.Coalesce(b).Modes()
	unit := 1
	for i, mode := range layout.Coalesce(a).Modes() {
		switch other := others[i]; {
		case mode.Stride != other.Stride:
			return unit, true
		case mode.Extent != other.Extent:
			return unit * min(mode.Extent, other.Extent), true
		}
		unit *= mode.Extent
	}
	return 0, false
}

func promisesModes(expression string) bool {
	name, _, _ := strings.Cut(expression, "(")
	name = words.Fold(name)
	return name == "composition" || strings.HasSuffix(name, "_divide") || strings.HasSuffix(name, "_product")
}

// keepsModes reports whether every coordinate of want is one of got, brackets around a lone mode aside.
func keepsModes(got, want layout.Layout) bool {
	gotParts := unwrapped(got)
	wantParts := unwrapped(want)
	if len(wantParts) == 1 {
		return got.Size() == want.Size()
	}
	if len(gotParts) != len(wantParts) {
		return false
	}
	for i, part := range wantParts {
		if !keepsModes(gotParts[i], part) {
			return false
		}
	}
	return true
}

func unwrapped(l layout.Layout) []layout.Layout {
	parts := l.Parts()
	for len(parts) == 1 && len(parts[0].Shape().Items()) > 0 {
		parts = parts[0].Parts()
	}
	return parts
}

// UnlawfulClaim judges a claimed answer to an expression that is refused. It can if the expression is one
// operation on plain layouts, small enough to list. Then it says why the claim is wrong, or returns "".
func UnlawfulClaim(expression, claim string) (why string, judged bool) {
	call, ok := PlainCall(expression)
	if _, err := layout.Parse(claim); err != nil || !ok {
		return "", false
	}
	findings := LayoutAnswer(call, layout.Answer{Result: claim})
	if len(findings) > 0 && findings[0].Unsure {
		return "", false
	}
	return findings.String(), true
}

// PlainCall reads an expression that means the same as a call of the protocol.
func PlainCall(expression string) (layout.Call, bool) {
	name, rest, _ := strings.Cut(strings.TrimSpace(expression), "(")
	rest, closed := strings.CutSuffix(rest, ")")
	call := layout.Call{Op: layout.Op(words.Fold(name))}
	isLayout := func(text string) bool {
		_, err := layout.Parse(text)
		return err == nil
	}
	switch call.Op {
	case layout.OpRightInverse:
		call.A = rest
		return call, closed && isLayout(rest)
	case layout.OpComposition, layout.OpLogicalDivide, layout.OpLogicalProduct:
	default:
		return call, false
	}
	depth := 0
	for i, c := range rest {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			call.A = strings.TrimSpace(rest[:i])
			call.B = strings.TrimSpace(rest[i+1:])
			isTiler := strings.HasPrefix(call.B, "(") && !strings.Contains(call.B, ":")
			return call, closed && isLayout(call.A) && isLayout(call.B) && !isTiler
		}
	}
	return call, false
}
