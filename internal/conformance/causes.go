package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// A cause is a fault that gets a result, and what else the report puts down to it.
type cause struct {
	fault
	further spec.Findings
}

// title is the subject of a fault's result. It differs between any two faults of one law.
func (f fault) title() string {
	if f.reason == noReason {
		return f.subject()
	}
	return fmt.Sprintf("%s, %q", f.subject(), f.reason)
}

// causes picks the faults to show. Where several kinds of request fail with the same words, one is shown and the
// others are listed under it.
func (s *session) causes() []cause {
	var causes []cause
	shown, _ := s.distinct()
	for _, f := range shown {
		at := slices.IndexFunc(causes, func(c cause) bool { return s.haveOneCause(c.fault, f) })
		if at < 0 {
			causes = append(causes, cause{fault: f})
			continue
		}
		causes[at].further.Add(spec.Finding{
			Law: f.law, Kind: "also",
			Message: fmt.Sprintf("%s fails in the same way, as in %s", f.stream, words.Clip(f.Request.String(), adapter.ShownBytes)),
		})
		if s.lastAnswered != nil {
			causes[at].further = append(causes[at].further, f.everyday...)
		}
	}
	return causes
}

func (s *session) haveOneCause(a, b fault) bool {
	switch {
	case a.law != b.law || a.variant != b.variant:
		return false
	case s.lastAnswered == nil:
		return true
	case a.variant == "exit":
		return a.Findings[0].Message == b.Findings[0].Message && lastWords(a.Stderr) == lastWords(b.Stderr)
	}
	return a.reason == b.reason && !slices.Contains([]reason{noReason, blankReason, otherReasons}, a.reason)
}

func lastWords(stderr string) reason {
	stderr = strings.TrimSpace(stderr)
	return mask(stderr[strings.LastIndex(stderr, "\n")+1:])
}

// blameLostProcess takes out the results of the laws that were left open because the process kept dying or hanging,
// and names them under the fault that did it. That fault is a violation, so the verdict is the same.
func (s *session) blameLostProcess(results []spec.Result, shown []cause) []spec.Result {
	at := slices.IndexFunc(shown, func(c cause) bool { return c.Lost })
	if at < 0 || s.Asking.Err() != nil {
		return results
	}
	var open []string
	results = slices.DeleteFunc(results, func(result spec.Result) bool {
		leftOpen := s.lastAnswered == nil || result.Verdict == spec.Inconclusive && s.isLeftOut(result)
		if leftOpen {
			open = append(open, string(result.Law))
		}
		return leftOpen
	})
	if len(open) == 0 {
		return results
	}
	why := "it was lost too often for the run to finish"
	if s.lastAnswered == nil {
		why = "it answered hello and nothing else"
	}
	shown[at].further = append(shown[at].further,
		spec.Found(shown[at].law, "unjudged", "%s, so the run cannot tell of %s", why, strings.Join(open, ", "))...)
	return results
}

func (s *session) isLeftOut(result spec.Result) bool {
	return s.Stopped() != nil || slices.ContainsFunc(s.chosen, func(t *topic) bool {
		return s.tallies.of(t.name).leftOut == result.Message
	})
}

// consequences gives a result for each law that is broken, but only along with another.
func (s *session) consequences(shown []cause) []spec.Result {
	var results []spec.Result
	for _, t := range s.chosen {
		counted := s.tallies.of(t.name)
		for _, law := range s.Laws.Among(s.lawsOf(t)) {
			broken := counted.broken[law]
			if broken == nil || slices.ContainsFunc(shown, func(c cause) bool { return c.law == law }) {
				continue
			}
			if c, found := s.causeOf(broken, shown); found {
				results = append(results, s.consequence(law, c, counted))
			} else if !slices.ContainsFunc(s.faults, func(f fault) bool { return f.law == law }) {
				result := s.observed(law, t.name+" (known)", spec.Skipped)
				result.Message = "follows from a known failure"
				results = append(results, result)
			}
		}
	}
	return results
}

// causeOf finds the fault that a law broke together with. There is none if only known faults broke it.
func (s *session) causeOf(broken *breach, shown []cause) (fault, bool) {
	for _, c := range shown {
		if slices.Contains(broken.ways, c.signature) {
			return c.fault, true
		}
	}
	for _, f := range s.faults {
		if !f.known && slices.Contains(broken.ways, f.signature) {
			ways := s.signatures(f.outcome)
			for _, c := range shown {
				if slices.ContainsFunc(s.signatures(c.outcome), func(way signature) bool { return slices.Contains(ways, way) }) {
					return c.fault, true
				}
			}
		}
	}
	return fault{}, false
}

func (s *session) consequence(law spec.Law, f fault, counted *tally) spec.Result {
	request := f.Request
	unit := f.unit
	if f.Findings.Against(law) == nil {
		request = counted.broken[law].request
		unit = counted.broken[law].unit
	}
	result := s.violation(law, f.title(), request)
	result.Unit = unit
	result.Cases = counted.failures[f.signature]
	if f.title() == f.Request.Type {
		result.Cases = counted.cases[law] // it takes the place of the result of a shard in which the law holds
	}
	result.Follows = f.law
	result.Message = "follows from " + string(f.law)
	return result
}
