// Package source has what the writers of reproducers share, whatever their language.
package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Language is how a language writes a block that only some ranks run.
type Language struct{ open, or, close string }

// The languages of the reproducers.
var (
	C      = Language{open: "if (%s) {", or: " || ", close: "}"}
	Python = Language{open: "if %s:", or: " or "}
)

// ByRank writes the lines of each of n ranks. Ranks with the same lines share them.
func (l Language) ByRank(n int, indent string, linesOf func(rank int) []string) string {
	var bodies, conditions [][]string
	for rank := range n {
		lines := linesOf(rank)
		i := slices.IndexFunc(bodies, func(body []string) bool { return slices.Equal(body, lines) })
		if i < 0 {
			i = len(bodies)
			bodies = append(bodies, lines)
			conditions = append(conditions, nil)
		}
		conditions[i] = append(conditions[i], fmt.Sprint("rank == ", rank))
	}
	if len(bodies) == 1 {
		return Indent(bodies[0], indent)
	}
	var text string
	for i, body := range bodies {
		if len(body) == 0 {
			continue
		}
		text += indent + fmt.Sprintf(l.open, strings.Join(conditions[i], l.or)) + "\n" + Indent(body, indent+"    ")
		if l.close != "" {
			text += indent + l.close + "\n"
		}
	}
	return text
}

// Indent writes lines, each after an indent.
func Indent(lines []string, indent string) (text string) {
	for _, line := range lines {
		text += indent + line + "\n"
	}
	return text
}

// Commas writes "1, 2, 3".
func Commas[T any](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, ", ")
}

// Plus adds a number to an expression, unless it is 0.
func Plus(number int, expression string) string {
	if number == 0 {
		return expression
	}
	return fmt.Sprint(number, " + ", expression)
}

// Wrap breaks a sentence into the lines of a comment. Each but the first starts with the margin.
func Wrap(sentence, margin string) string {
	const width = 100
	lines := []string{""}
	for word := range strings.FieldsSeq(words.Printable(sentence)) {
		last := &lines[len(lines)-1]
		if *last != "" && len(*last)+len(word) >= width {
			lines = append(lines, word)
		} else {
			*last = strings.TrimSpace(*last + " " + word)
		}
	}
	return strings.Join(lines, "\n"+margin)
}
