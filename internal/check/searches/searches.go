// Package searches holds a reduced search to the unreduced search of the same model.
package searches

import (
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// Summary is what one whole search found. Final states are told apart by values of type State.
type Summary[State comparable] struct {
	Broken []spec.Law
	Finals map[State]bool
}

// Compare checks [spec.ExploreReductions].
func Compare[State comparable](reduced, unreduced Summary[State]) spec.Findings {
	got := slices.Sorted(slices.Values(reduced.Broken))
	want := slices.Sorted(slices.Values(unreduced.Broken))
	if !slices.Equal(got, want) {
		return spec.Found(spec.ExploreReductions, "laws",
			"the reduced search finds %v broken, and the unreduced search %v", got, want)
	}
	if !maps.Equal(reduced.Finals, unreduced.Finals) {
		return spec.Found(spec.ExploreReductions, "endings", "the reduced search has %s, which are not the "+
			"unreduced search's %d", words.Count(len(reduced.Finals), "final state"), len(unreduced.Finals))
	}
	return nil
}
