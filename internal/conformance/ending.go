package conformance

import (
	"slices"
	"strings"
)

// afterLastReply is the stream of the faults that a process shows once its input is closed.
const afterLastReply = "after the last reply"

func (entry knownFailure) isOfEnding() bool { return strings.HasPrefix(entry.Class, afterLastReply) }

// judgeEnding closes the process's input, and records what it does wrong then. The request of such a fault is the
// last that was answered, which need not be its cause.
func (s *session) judgeEnding() {
	if s.lastAnswered == nil {
		return
	}
	last := *s.lastAnswered
	if !s.Running() {
		s.try(last) // the process was lost to a fault, so this starts one that can end in peace
	}
	ending, watched := s.Finish()
	if !watched {
		return
	}
	s.endingNotes = ending.Notes
	expected := slices.DeleteFunc(slices.Clone(s.Known.All()), func(entry knownFailure) bool {
		return !entry.isOfEnding()
	})
	for i, finding := range ending.Findings {
		f := fault{
			signature: signature{stream: afterLastReply, law: finding.Law, variant: string(finding.Kind)},
			outcome:   outcome{Request: last, Findings: ending.Findings[i : i+1], Stderr: ending.Stderr},
		}
		before := len(expected)
		expected = slices.DeleteFunc(expected, func(entry knownFailure) bool { return entry.isOf(f) })
		f.known = len(expected) < before
		counted := s.tallies.of(last.Type)
		counted.failures[f.signature]++
		counted.addBreaks(f.outcome, []signature{f.signature}, 0)
		s.faults = append(s.faults, f)
	}
	for _, entry := range expected {
		s.stale = append(s.stale, s.staleResult(entry, outcome{Request: entry.request}))
	}
}
