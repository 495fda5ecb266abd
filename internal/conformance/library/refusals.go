package library

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
)

// refusals is the cases that the library declined.
type refusals struct {
	cases []Case
	// reasons has one for each of cases.
	reasons []string
	// views holds the reason for each view that a function declines when nothing else is unusual.
	views map[functionView]string
}

type functionView struct {
	function Function
	view     View
}

func (r *refusals) add(c Case, reason string) {
	r.cases = append(r.cases, c)
	r.reasons = append(r.reasons, reason)
	c.Root = 0
	if views := c.views(); len(c.features()) == 1 && !views[len(views)-1].Dense() {
		if r.views == nil {
			r.views = map[functionView]string{}
		}
		r.views[functionView{c.Function, views[len(views)-1]}] = reason
	}
}

// foreseen returns the reason why the library declined a view that some ranks of a case have and others lack.
// Making such a call would only leave the others waiting.
func (r *refusals) foreseen(c Case) string {
	differ := func(views []View) bool { return len(slices.Compact(slices.Clone(views))) > 1 }
	if differ(c.SendViews) || differ(c.ReceiveViews) {
		for _, view := range c.views() {
			if reason := r.views[functionView{c.Function, view}]; reason != "" {
				return reason
			}
		}
	}
	return ""
}

var digits = regexp.MustCompile(`\d+`)

// refusalNotes has one for each function, with its first few reasons.
func (r *run) refusalNotes() (notes []string) {
	const shownReasons = 2
	for _, f := range r.about.Functions {
		var reasons []string
		seen := map[string]bool{}
		refused := 0
		for i, c := range r.refusals.cases {
			if c.Function != f {
				continue
			}
			refused++
			// Reasons that differ only in their numbers are one.
			if gist := digits.ReplaceAllString(r.refusals.reasons[i], ""); !seen[gist] {
				seen[gist] = true
				reason := fmt.Sprintf("%q", words.Clip(r.refusals.reasons[i], 160))
				if c.Then != nil {
					reason += " from one of several calls"
				}
				reasons = append(reasons, reason)
			}
		}
		if refused > 0 {
			made := count(r.finished, func(c Case) bool { return c.Function == f })
			notes = append(notes, fmt.Sprintf("%v refused %s of %s: %s", f, words.Number(refused),
				words.Count(made+int64(refused), "case"), words.List(reasons[:min(len(reasons), shownReasons)], len(reasons))))
		}
	}
	return notes
}
