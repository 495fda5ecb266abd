package library

import (
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/gen"
)

// features lists what sets the case's first call apart from the plainest call of its function, but for its size.
// What is left of them after shrinking is what a fault needs.
func (c Case) features() (features []string) {
	has := func(when bool, feature string) {
		if when {
			features = append(features, feature)
		}
	}
	has(c.Count == 0 && !c.Function.Barrier(), "no elements")
	has(c.InPlace, "in place")
	has(c.Recording, "non-commutative operator")
	has(c.Type.Name != "", c.Type.Name)
	has(c.Operator != Sum, c.Operator.String())
	has(c.Extreme, "extreme values")
	has(c.Root != 0, "root other than 0")
	has(c.strided(), "subgroup")
	has(c.uneven(), "uneven counts")
	has(c.hasIdleRank(), "idle rank")
	has(c.Scattered, "scattered blocks")
	for _, view := range c.views() {
		has(view != Contiguous, string(view)+" view")
	}
	has(c.Stacked, "stacked")
	has(c.Async, "async_op")
	if c.Topology != nil {
		has(c.Topology.class() != "grid", c.Topology.class())
	}
	has(c.Ignored != "", "ignored arguments")
	has(c.Algorithm != "", c.Algorithm)
	has(c.Late != nil, "late rank")
	has(c.Overlaps, "calls in flight")
	return features
}

func (c Case) uneven() bool {
	return !slices.Equal(c.Chunks, evenChunks(c.Function, c.Tile.Len()))
}

// class names a shrunk case's fault. Files of known failures hold it, so its words do not change.
func (c Case) class() string {
	return strings.Join(append([]string{c.Function.Name}, c.features()...), ", ")
}

// covers reports whether some call of another case has all that the fault of this shrunk case needs.
func (c Case) covers(other Case) bool {
	return slices.ContainsFunc(other.Calls(), func(call Case) bool {
		return call.Function == c.Function && call.Tile.Len() >= c.Tile.Len() && call.bytes() >= c.bytes() && c.resembles(call)
	})
}

// resembles reports whether a call, of whatever function, has all of this case's features.
func (c Case) resembles(call Case) bool {
	theirs := call.features()
	return !slices.ContainsFunc(c.features(), func(feature string) bool { return !slices.Contains(theirs, feature) })
}

// classes says which of the kinds of case that the sweep aims for this one is.
func (c Case) classes() gen.Classes {
	return gen.Classes{
		"no elements":                      c.Count == 0 && !c.Function.Barrier(),
		"over 1,000 elements":              c.Count > 1000,
		"in place":                         c.InPlace,
		"non-blocking":                     c.nonblocking(),
		"persistent":                       c.Function.Mode == Persistent,
		"several calls in flight":          c.Overlaps,
		"non-commutative operator":         c.Recording,
		"floating point":                   c.Type.Number == Float,
		"operator other than the sum":      c.Operator != Sum,
		"root other than 0":                c.Root != 0,
		"communicator from a strided tile": c.strided(),
		"variable counts with a zero":      c.uneven() && slices.Contains(c.Chunks, 0),
		"blocks out of order, with gaps":   c.Scattered,
		"views that are not contiguous":    slices.ContainsFunc(c.views(), func(v View) bool { return !v.Dense() }),
		"null or junk for what is ignored": c.Ignored != "",
		"a rank that comes late":           c.Late != nil,
		"a rank with nothing to exchange":  c.hasIdleRank(),
		"a forced algorithm":               c.Algorithm != "",
	}
}
