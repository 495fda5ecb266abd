package conformance

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/spec"
)

// What shrinking one fault may cost.
const (
	maxShrinkTries    = 6000
	maxShrinkRestarts = 150
)

// weight orders requests from simple to complex. Shrinking only goes down it, and so ends.
func (h hello) weight(r Request) []int {
	arguments := 0
	for _, n := range []*int{r.Dim, r.Begin, r.End, r.Step, r.Limit, r.N} {
		if n != nil {
			arguments += max(*n, -*n)
		}
	}
	if r.Tile == nil {
		size, modes, strides := layoutMeasures(r)
		return []int{size, modes, strides, len(r.A) + len(r.B), arguments}
	}
	_, fanout, _ := strings.Cut(r.Tiling, ":")
	k, _ := strconv.Atoi(fanout) // 0 for other tilings
	if r.Rank != nil {
		arguments = int(*r.Rank)
	}
	oddities := 0
	if !isRowMajor(*r.Tile) {
		oddities++
	}
	return slices.Concat(
		[]int{r.size(), r.Tile.Dims(), r.Group().Down.Len(), oddities, int(highest(*r.Tile))}, r.Tile.Strides(),
		[]int{slices.Index(h.tilings, tilingFamily(r.Tiling)), k, strings.Compare(r.Order, "bfs"), arguments},
	)
}

// shrink returns the outcome of the simplest request that it finds to fail in the same way.
func (s *session) shrink(o outcome, way signature) outcome {
	tried, restartsBefore := map[string]bool{}, s.restarts
	candidates := func(r Request) iter.Seq[Request] {
		return func(yield func(Request) bool) {
			weight := s.weight(r)
			for c := range topicOf(r.Type).simpler(s.hello, r) {
				if s.stopped != nil || len(tried) >= maxShrinkTries || s.restarts-restartsBefore >= maxShrinkRestarts {
					return
				}
				if slices.Compare(s.weight(c), weight) >= 0 || c.stream() != way.stream || !s.allows(c) {
					continue
				}
				if key := c.String(); !tried[key] {
					if tried[key] = true; !yield(c) {
						return
					}
				}
			}
		}
	}
	gen.Shrink(o.request, candidates, func(c Request) bool {
		again := s.try(c)
		if !s.shows(again, way) {
			return false
		}
		o = again
		return true
	})
	return o
}

// wavers asks for a failing request again, in a fresh process as a replay would.
// It returns the first outcome that does not fail in the same way.
func (s *session) wavers(o outcome, way signature) *outcome {
	tries := 8
	if o.lost {
		tries = 2
	}
	if way.law == spec.ConformTimely || way.variant == "oversized line" {
		tries = 1
	}
	s.hangUp(0)
	for range tries {
		if again := s.try(o.request); !again.unasked && !s.shows(again, way) {
			return &again
		}
	}
	return nil
}
