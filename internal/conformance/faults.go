package conformance

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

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
	// everyday, if set, tells of a case that a user would recognise, and that fails in the same way.
	everyday spec.Findings
}

// A faultFinder turns failures into faults: it shrinks each, and keeps one of each signature or class.
type faultFinder struct {
	*examiner
	Options
	faults []fault
	// firstSampled is the first unit that depends on the seed. Those before it hold the small cases.
	firstSampled int

	// shrinks counts, for each law and class, the failures that were shrunk.
	shrinks map[string]int
	// seenTogether holds, for each signature, every set of signatures that a request with it has had.
	seenTogether map[signature][][]signature
	// smallFailures holds the small cases that failed, when faults are told apart by class.
	smallFailures map[signature][]Request
	// reasons holds the texts that have been met with each way to fail.
	reasons map[signature][]reason
	// unexcused says why failures in the class of a known one are reported.
	unexcused []string
}

func newFaultFinder(e *examiner, options Options) *faultFinder {
	return &faultFinder{
		examiner: e, Options: options,
		shrinks: map[string]int{}, seenTogether: map[signature][][]signature{}, smallFailures: map[signature][]Request{},
		reasons: map[signature][]reason{},
	}
}

// relevant returns the violations of the chosen laws. A process that misbehaves fails whatever was
// chosen, because its silence is no evidence for any law.
func (s *faultFinder) relevant(o outcome) spec.Findings {
	var kept spec.Findings
	for _, f := range o.Findings {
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

func (s *faultFinder) signatures(o outcome) []signature {
	var ways []signature
	for _, f := range s.relevant(o) {
		if way := s.signatureOf(o, f); !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	return ways
}

func (s *faultFinder) shows(o outcome, way signature) bool {
	return slices.Contains(s.signatures(o), way)
}

// To see whether failures are known, every small one is shrunk, and of the others a few that look alike.
const (
	maxStripped     = 6
	shrinksPerClass = 3
)

// investigate shrinks a failure and records its fault, unless it is one that has been met.
func (s *faultFinder) investigate(o outcome, way signature, unit int) {
	if !s.classifies() {
		if !slices.ContainsFunc(s.faults, func(f fault) bool { return f.signature == way }) {
			s.record(s.shrink(o, way), way, unit)
		}
		return
	}
	s.classify(o, way, unit)
	if s.isSmall(o.Request, unit) {
		s.holdToReach(o, way, unit)
	}
}

// isSmall reports whether a case is one of those whose sizes a known failure lists. Stored lists leave out the cases
// whose answer the implementation cannot hold, so those count as samples.
func (s *faultFinder) isSmall(r Request, unit int) bool {
	return unit < s.firstSampled && !s.cannotHoldAnswer(r)
}

// classify records a failure's fault, unless it shrinks to a class that has been met.
func (s *faultFinder) classify(o outcome, way signature, unit int) {
	small := s.isSmall(o.Request, unit)
	switch seen := string(way.law) + withReason(way.class(o.Request), way.reason); {
	case s.hasFault(way, o.Request):
		return
	case small && o.Request.Tile != nil && o.Request.size() <= maxStripped && !o.Lost:
		// The small cases are the same for every seed, and so are the classes that they give.
		o = s.shrinkInClass(o, way)
	case s.shrinks[seen] < shrinksPerClass:
		s.shrinks[seen]++
		o = s.shrink(o, way)
		if !small && s.hasPlainerTwin(way, o.Request) {
			return
		}
	default:
		return
	}
	if !s.hasFault(way, o.Request) {
		s.record(o, way, unit)
		s.tryOtherTilings(o.Request, way, unit)
	}
}

// tryOtherTilings gives a fault that only samples reach an entry for each tiling that has it,
// whichever tilings this seed happened to draw.
func (s *faultFinder) tryOtherTilings(r Request, way signature, unit int) {
	if !s.ListFailures || unit < s.firstSampled || r.Tiling == "" {
		return
	}
	for _, r.Tiling = range s.tilingNames(2, 8) {
		if !s.allows(r) || s.hasFault(way, r) {
			continue
		}
		if o := s.try(r); s.shows(o, way) {
			o = s.shrink(o, way)
			if !s.hasFault(way, o.Request) {
				s.record(o, way, unit)
			}
		}
	}
}

// classifies reports whether faults are told apart by class, which takes more shrinking.
func (s *faultFinder) classifies() bool { return s.Known != nil || s.ListFailures }

func (s *faultFinder) hasFault(way signature, r Request) bool {
	return slices.ContainsFunc(s.faults, func(f fault) bool {
		return f.signature == way && way.class(f.Request) == way.class(r)
	})
}

// hasPlainerTwin reports whether a fault's request has the same size as r, and only some of its features.
// That is a step that shrinking may take but cannot always find, and which samples it sticks at depends on the seed.
func (s *faultFinder) hasPlainerTwin(way signature, r Request) bool {
	return slices.ContainsFunc(s.faults, func(f fault) bool {
		return f.signature == way && f.Request.size() == r.size() && f.Request.liveSize() == r.liveSize() &&
			r.hasFeaturesOf(f.Request)
	})
}

func (s *faultFinder) record(o outcome, way signature, unit int) {
	f := fault{signature: way, outcome: o, unit: unit, flaky: s.retry(o, way)}
	if f.flaky == nil {
		f.everyday = s.everydayCase(o, way)
	}
	s.faults = append(s.faults, f)
}

// distinct picks the new faults to show, and returns the rest as their echoes. One mistake often breaks
// several laws, some only on larger cases. So a fault counts as another only if it has been seen
// without any of the signatures of those that are smaller.
func (s *faultFinder) distinct() (shown, echoes []fault) {
	found := slices.DeleteFunc(slices.Clone(s.faults), func(f fault) bool { return f.known })
	slices.SortStableFunc(found, func(a, b fault) int { return a.Request.size() - b.Request.size() })
	var explained []signature
	apart := func(ways []signature) bool {
		return !slices.ContainsFunc(ways, func(way signature) bool { return slices.Contains(explained, way) })
	}
	for _, f := range found {
		ways := s.signatures(f.outcome)
		sameCase := slices.ContainsFunc(shown, func(other fault) bool {
			return other.signature == f.signature || other.Request.String() == f.Request.String() && f.stream == other.stream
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
func (s *faultFinder) noteSeenTogether(ways []signature) {
	for _, way := range ways {
		if !slices.ContainsFunc(s.seenTogether[way], func(seen []signature) bool { return slices.Equal(seen, ways) }) {
			s.seenTogether[way] = append(s.seenTogether[way], ways)
		}
	}
}
