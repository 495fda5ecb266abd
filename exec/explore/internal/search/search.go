package search

import (
	"context"
	"errors"
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

// Options is how to search.
type Options struct {
	// Reduced follows [System.Ample] in place of [System.Moves].
	Reduced bool
	// Laws lists the violations to look for.
	Laws []spec.Law
	// Memory, if above 0, is how many bytes the process may hold.
	Memory int64
	// Patience, if not nil, is how many more moves to try once a law is known to be broken.
	Patience *int64
	// Ended, if set, is called in each final state, and may stop the search with an error.
	Ended func() error
	// Progress, if set, is told the number of states now and then.
	Progress func(states int64)
}

// Violation is a run that breaks a law, by its last move or in the state where it ends.
type Violation struct {
	Law spec.Law
	Run Run
	// Other is set when the law is [spec.ExploreOneResult]: it is a run with another result.
	Other Run
}

// Outcome is what a search found.
type Outcome struct {
	States int64
	// Endings counts the final states, and Complete those of them that are.
	Endings, Complete int64
	// Depth is the number of moves in the longest run.
	Depth int
	// Violations has the first found of each law.
	Violations []Violation
	// Stopped is why some states were not visited, or nil if all were.
	Stopped error
}

// ErrViolated is why a search stops when its patience runs out.
var ErrViolated = errors.New("the search stopped soon after it found a violation")

type searcher struct {
	walker
	Options
	Outcome
	ctx  context.Context
	seen seen
	// These are amounts of work.
	nextPoll, firstViolation int64
	firstResult              *Hash
	firstRun                 Run
}

// Search visits the states of a system, and leaves it in its first state.
func Search(ctx context.Context, system System, options Options) Outcome {
	s := &searcher{Options: options, ctx: ctx}
	s.walker = walker{system: system, moves: movesOf(system, options.Reduced), arrive: s.visit, end: s.judge}
	s.walk()
	return s.Outcome
}

func (s *searcher) visit(broken spec.Findings) bool {
	s.record(broken)
	if s.work >= s.nextPoll {
		s.poll()
	}
	if !s.seen.add(s.system.Store().Hash()) {
		return false
	}
	s.States++
	s.Depth = max(s.Depth, len(s.path))
	return true
}

func (s *searcher) poll() {
	s.nextPoll = s.work + movesPerPoll
	s.stop(exceeded(s.ctx, s.Memory))
	if s.Patience != nil && len(s.Violations) > 0 && s.work-s.firstViolation > *s.Patience {
		s.stop(ErrViolated)
	}
	if s.Progress != nil {
		s.Progress(s.States)
	}
}

func (s *searcher) stop(why error) {
	if why != nil && !s.stopped {
		s.stopped, s.Stopped = true, why
	}
}

func (s *searcher) judge() {
	ending := s.system.End()
	s.Endings++
	if ending.Complete {
		s.Complete++
	}
	s.record(ending.Findings)
	switch {
	case ending.Result == nil:
	case s.firstResult == nil:
		s.firstResult, s.firstRun = ending.Result, s.run()
	case *s.firstResult != *ending.Result:
		s.violate(spec.ExploreOneResult, s.firstRun)
	}
	if s.Ended != nil {
		s.stop(s.Ended())
	}
}

func (s *searcher) record(findings spec.Findings) {
	for _, finding := range findings {
		s.violate(finding.Law, nil)
		for _, law := range finding.Breaks {
			s.violate(law, nil)
		}
	}
}

func (s *searcher) violate(law spec.Law, other Run) {
	for _, known := range s.Violations {
		if known.Law == law {
			return
		}
	}
	if !slices.Contains(s.Laws, law) {
		return
	}
	if len(s.Violations) == 0 {
		s.firstViolation = s.work
	}
	s.Violations = append(s.Violations, Violation{law, s.run(), other})
}
