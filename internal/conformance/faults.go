package conformance

import (
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A signature is a way to fail. Failures with the same signature are taken for one fault.
type signature struct {
	stream  string
	law     spec.Law
	variant string
}

// subject tells apart the faults of one law.
func (way signature) subject() string {
	if way.variant == "" {
		return way.stream
	}
	return way.stream + ", " + way.variant
}

// signatureOf keeps a finding's kind only where another kind means another cause. A wrong selection,
// for instance, has the wrong count on some inputs and the wrong members on others.
func signatureOf(r Request, f spec.Finding) signature {
	way := signature{stream: r.stream(), law: f.Law}
	switch {
	case f.Law == spec.ConformNoCrash, f.Law == spec.ConformWellFormed:
		way.variant = string(f.Kind)
	case f.Law == spec.CastExactlyOnce && f.Kind != "never":
		way.variant = "repeated delivery"
	}
	return way
}

// A fault is a signature and the simplest request that shows it.
type fault struct {
	signature
	outcome
	// unit is where it was first met.
	unit int
	// flaky, if set, is what the same request gave on another try.
	flaky *outcome
	// known says that the file of known failures accepts it.
	known bool
	// reach, if set, is all that a known fault excuses among the small cases.
	reach *model.RankSet
}

// class describes a failing request by what shrinking could not take from it. Known failures are
// matched by class, so that one that needs a rank down does not excuse one that needs none.
func (way signature) class(r Request) string {
	return strings.Join(append([]string{way.subject()}, r.features()...), ", ")
}

// features lists what a request has that a fault may depend on.
func (r Request) features() (parts []string) {
	note := func(feature string, has bool) {
		if has {
			parts = append(parts, feature)
		}
	}
	if r.Tile != nil && r.flaw() == "" {
		note(tilingFamily(r.Tiling), r.Tiling != "")
		note("depth first", r.Order == "dfs")
		note("ranks down", r.Group().Down.Len() > 0)
		note("several dimensions", r.Tile.Dims() > 1)
		note("offset or strides", isSliced(*r.Tile))
		note("ranks past 2^31", highest(*r.Tile) >= 1<<31)
		note("over 32 members", r.size() > 32)
	}
	return parts
}

// hasFeaturesOf reports whether a request has every feature that another has.
func (r Request) hasFeaturesOf(other Request) bool {
	own := r.features()
	return !slices.ContainsFunc(other.features(), func(feature string) bool { return !slices.Contains(own, feature) })
}

// relevant returns the violations of the chosen laws. A process that misbehaves fails whatever was
// chosen, because its silence is no evidence for any law.
func (s *session) relevant(o outcome) spec.Findings {
	var kept spec.Findings
	for _, f := range o.findings {
		if f.Unsure {
			continue
		}
		if s.Laws.Picks(f.Law) || slices.Contains(protocolLaws, f.Law) {
			kept = append(kept, f)
		} else if broken := s.Laws.Among(f.Breaks); len(broken) > 0 {
			f.Law, f.Breaks = broken[0], broken[1:]
			kept = append(kept, f)
		}
	}
	return kept
}

func (s *session) signatures(o outcome) []signature {
	var ways []signature
	for _, f := range s.relevant(o) {
		if way := signatureOf(o.request, f); !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	return ways
}

func (s *session) shows(o outcome, way signature) bool { return slices.Contains(s.signatures(o), way) }

// To see whether failures are known, every small one is shrunk, and of the others a few that look alike.
const (
	maxStripped     = 6
	shrinksPerClass = 3
)

// investigate shrinks a failure and records its fault, unless it is one that has been met.
func (s *session) investigate(o outcome, way signature, unit int) {
	if !s.classifies() {
		if !slices.ContainsFunc(s.faults, func(f fault) bool { return f.signature == way }) {
			s.record(s.shrink(o, way), way, unit)
		}
		return
	}
	s.classify(o, way, unit)
	if unit < s.firstSampled {
		s.holdToReach(o, way, unit)
	}
}

// classify records a failure's fault, unless it shrinks to a class that has been met.
func (s *session) classify(o outcome, way signature, unit int) {
	switch seen := string(way.law) + way.class(o.request); {
	case s.hasFault(way, o.request):
		return
	case unit < s.firstSampled && o.request.Tile != nil && o.request.size() <= maxStripped && !o.lost:
		// The small cases are the same for every seed, and so are the classes that they give.
		o = s.shrinkInClass(o, way)
	case s.shrinks[seen] < shrinksPerClass:
		s.shrinks[seen]++
		if o = s.shrink(o, way); unit >= s.firstSampled && s.hasPlainerTwin(way, o.request) {
			return
		}
	default:
		return
	}
	if !s.hasFault(way, o.request) {
		s.record(o, way, unit)
		s.tryOtherTilings(o.request, way, unit)
	}
}

// tryOtherTilings gives a fault that only samples reach an entry for each tiling that has it,
// whichever tilings this seed happened to draw.
func (s *session) tryOtherTilings(r Request, way signature, unit int) {
	if !s.ListFailures || unit < s.firstSampled || r.Tiling == "" {
		return
	}
	for _, r.Tiling = range s.tilingNames(2, 8) {
		if !s.allows(r) || s.hasFault(way, r) {
			continue
		}
		if o := s.try(r); s.shows(o, way) {
			if o = s.shrink(o, way); !s.hasFault(way, o.request) {
				s.record(o, way, unit)
			}
		}
	}
}

// classifies reports whether faults are told apart by class, which takes more shrinking.
func (s *session) classifies() bool { return s.Known != nil || s.ListFailures }

func (s *session) hasFault(way signature, r Request) bool {
	return slices.ContainsFunc(s.faults, func(f fault) bool {
		return f.signature == way && way.class(f.request) == way.class(r)
	})
}

// hasPlainerTwin reports whether a fault's request has the same size as r, and only some of its features.
// That is a step that shrinking may take but cannot always find, and which samples it sticks at depends on the seed.
func (s *session) hasPlainerTwin(way signature, r Request) bool {
	return slices.ContainsFunc(s.faults, func(f fault) bool {
		return f.signature == way && f.request.size() == r.size() && f.request.liveSize() == r.liveSize() &&
			r.hasFeaturesOf(f.request)
	})
}

func (s *session) record(o outcome, way signature, unit int) {
	s.faults = append(s.faults, fault{signature: way, outcome: o, unit: unit, flaky: s.retry(o, way)})
}

// distinct picks the new faults to show, and returns the rest as their echoes. One mistake often breaks
// several laws, some only on larger cases. So a fault counts as another only if it has been seen
// without any of the signatures of those that are smaller.
func (s *session) distinct() (shown, echoes []fault) {
	found := slices.DeleteFunc(slices.Clone(s.faults), func(f fault) bool { return f.known })
	slices.SortStableFunc(found, func(a, b fault) int { return a.request.size() - b.request.size() })
	var explained []signature
	apart := func(ways []signature) bool {
		return !slices.ContainsFunc(ways, func(way signature) bool { return slices.Contains(explained, way) })
	}
	for _, f := range found {
		ways := s.signatures(f.outcome)
		sameCase := slices.ContainsFunc(shown, func(other fault) bool {
			return other.signature == f.signature || other.request.String() == f.request.String()
		})
		switch {
		case sameCase:
		case apart(ways) || slices.ContainsFunc(s.seenTogether[f.signature], apart):
			shown, explained = append(shown, f), append(explained, ways...)
		default:
			echoes = append(echoes, f)
		}
	}
	slices.SortStableFunc(shown, func(a, b fault) int { return a.unit - b.unit })
	return shown, echoes
}

// noteSeenTogether remembers which signatures came together.
func (s *session) noteSeenTogether(ways []signature) {
	for _, way := range ways {
		if !slices.ContainsFunc(s.seenTogether[way], func(seen []signature) bool { return slices.Equal(seen, ways) }) {
			s.seenTogether[way] = append(s.seenTogether[way], ways)
		}
	}
}
