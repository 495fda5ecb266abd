package conformance

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/gen"
)

// What shrinking one fault may cost.
const (
	maxShrinkTries    = 6000
	maxShrinkRestarts = 150
	// maxShrinkMembers bounds the members of all the large requests that are tried.
	maxShrinkMembers = 1 << 22
)

// weight orders requests from simple to complex. Shrinking only goes down it, and so ends.
func (h hello) weight(r Request) []int {
	if r.Type == "program" {
		return programWeight(r)
	}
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
func (s *faultFinder) shrink(o outcome, way signature) outcome {
	return s.shrinkBy(o, way, func(_, _ Request) bool { return true })
}

// shrinkInClass first strips a request of what the fault does not need, with as many members as
// before, and then keeps to the class that is left. Shrinking freely, it could pass through a case of
// another fault, and be taken for that one.
func (s *faultFinder) shrinkInClass(o outcome, way signature) outcome {
	o = s.shrinkBy(o, way, func(from, to Request) bool {
		if to.Group().Down.Len() == 0 && to.size() == from.Group().LiveCount() {
			return true
		}
		return to.size() == from.size() && (to.Group().Down.Len() == 0 || to.Group().LiveCount() == from.Group().LiveCount())
	})
	if s.hasFault(way, o.Request) {
		return o
	}
	return s.shrinkBy(o, way, func(from, to Request) bool { return way.class(to) == way.class(from) })
}

func (s *faultFinder) shrinkBy(o outcome, way signature, may func(from, to Request) bool) outcome {
	tried, restartsBefore := map[string]bool{}, s.Restarts
	largeMembers := 0
	candidates := func(r Request) iter.Seq[Request] {
		return func(yield func(Request) bool) {
			weight := s.weight(r)
			for c := range topicOf(r.Type).simpler(s.hello, r) {
				if s.Stopped() != nil || len(tried) >= maxShrinkTries || s.Restarts-restartsBefore >= maxShrinkRestarts {
					return
				}
				if !may(r, c) || slices.Compare(s.weight(c), weight) >= 0 ||
					c.stream() != way.stream || !s.allows(c) {
					continue
				}
				if s.classifies() && !r.hasFeaturesOf(c) {
					continue // or a known failure that needs the feature would excuse a case without it
				}
				if key := c.String(); !tried[key] {
					tried[key] = true
					if !yield(c) {
						return
					}
				}
			}
		}
	}
	gen.Shrink(o.Request, candidates, func(c Request) bool {
		if c.isLarge() {
			if largeMembers > maxShrinkMembers {
				return false
			}
			largeMembers += c.size()
		}
		again := s.try(c)
		if !s.shows(again, way) {
			return false
		}
		o = again
		return true
	})
	return o
}

// retry asks for a failing request again, in a fresh process as a replay would.
// It returns the first outcome that does not fail in the same way.
func (s *faultFinder) retry(o outcome, way signature) *outcome {
	tries := 8
	if o.Lost {
		tries = 2
	}
	if way.isSlow() || o.Request.isLarge() {
		tries = 1
	}
	s.HangUp(0)
	for range tries {
		if again := s.try(o.Request); !again.Unasked && !s.shows(again, way) {
			return &again
		}
	}
	return nil
}
