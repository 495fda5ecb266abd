package delivery

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// concatenation appends the replies' lists, each kept whole, in any order.
type concatenation struct{}

// items is the text between a list's brackets. Equal values are spelt alike, so appending lists is joining
// their items with commas.
func items(list model.Value) string { return string(list[1 : len(list)-1]) }

// A supply is the replies that have one list.
type supply struct{ required, available, used int }

// An arrangement is a search for the lists that spell a result.
type arrangement struct {
	supplies map[string]*supply
	// lengths has the distinct lengths of the keys of supplies, longest first.
	lengths []int
	// owed counts the required lists that are not yet used.
	owed   int
	budget int
}

func (concatenation) fits(result model.Value, parts []part) spec.Verdict {
	if result[0] != '[' {
		return spec.Violated
	}
	a := arrangement{supplies: make(map[string]*supply, len(parts)), budget: 1<<16 + 32*len(result)}
	for _, p := range parts {
		text := items(p.value)
		if text == "" {
			continue
		}
		if a.supplies[text] == nil {
			a.supplies[text] = &supply{}
			a.lengths = append(a.lengths, len(text))
		}
		a.supplies[text].available++
		if p.required {
			a.supplies[text].required++
			a.owed++
		}
	}
	slices.Sort(a.lengths)
	a.lengths = slices.Compact(a.lengths)
	slices.Reverse(a.lengths)
	switch {
	case a.spells(items(result)):
		return spec.Holds
	case a.budget < 0:
		return spec.Inconclusive
	}
	return spec.Violated
}

// spells reports whether the lists that are left make up the rest of a result, and include all that are owed.
// A list's items are whole values, so where they match from the start of an item to a comma, they are whole items.
func (a *arrangement) spells(rest string) bool {
	if rest == "" {
		return a.owed == 0
	}
	for _, length := range a.lengths {
		a.budget--
		if a.budget < 0 {
			return false
		}
		if length > len(rest) || length < len(rest) && rest[length] != ',' {
			continue
		}
		s := a.supplies[rest[:length]]
		if s == nil || s.used == s.available {
			continue
		}
		owedBefore := a.owed
		s.used++
		if s.used <= s.required {
			a.owed--
		}
		if a.spells(strings.TrimPrefix(rest[length:], ",")) {
			return true
		}
		s.used--
		a.owed = owedBefore
	}
	return false
}

func (concatenation) explain(result model.Value, parts []part, actor func(castlog.Ref) string) (string, castlog.Ref) {
	if result[0] != '[' {
		return "but append gives a list", castlog.NoEvent
	}
	// Cutting at every comma also cuts nested values, but it cuts them alike in the result and in the replies.
	surplus := map[string]int{}
	for piece := range strings.SplitSeq(items(result), ",") {
		surplus[piece]++
	}
	for _, p := range parts {
		for piece := range strings.SplitSeq(items(p.value), ",") {
			surplus[piece]--
		}
	}
	all := func(p part, test func(int) bool) bool {
		pieces := strings.Split(items(p.value), ",")
		return p.value != "[]" && !slices.ContainsFunc(pieces, func(piece string) bool { return !test(surplus[piece]) })
	}
	for _, p := range parts {
		if p.required && all(p, func(n int) bool { return n < 0 }) {
			return fmt.Sprintf("as if %s's %s were left out", actor(p.reply), show(p.value)), p.reply
		}
		if all(p, func(n int) bool { return n > 0 }) {
			return fmt.Sprintf("as if %s's %s were counted twice", actor(p.reply), show(p.value)), p.reply
		}
	}
	return "which is not the replies' lists in any order", castlog.NoEvent
}

func (concatenation) doubt(model.Value, []part) string { return searchRanOut }
