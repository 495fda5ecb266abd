package library

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
)

// surprise is a result that the library leaves open, but that few would expect.
type surprise struct {
	Case
	message string
}

// surpriseNotes has one for integers and one for floats, each with its first example.
func (r *run) surpriseNotes() (notes []string) {
	for _, floats := range []bool{false, true} {
		found := slices.DeleteFunc(slices.Clone(r.surprises), func(s surprise) bool { return (s.Type.Number == Float) != floats })
		if len(found) == 0 {
			continue
		}
		var types []string
		for _, s := range found {
			if !slices.Contains(types, s.Type.Name) {
				types = append(types, s.Type.Name)
			}
		}
		what := "a result that overflows does not wrap around as in C, and may saturate"
		if floats {
			what = "whether MIN or MAX keeps a NaN depends on the element's position"
		}
		notes = append(notes, fmt.Sprintf("%s, which the library leaves open. Seen with %s, first in %v: %s",
			what, words.List(types, 0), found[0].Case, found[0].message))
	}
	return notes
}
