package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Options is how to test an implementation.
type Options struct {
	sweep.Options
	Level   Level
	Timeout time.Duration
	// Time, if set, is how long the run lasts. What is left after the default cases goes to more samples.
	Time time.Duration
	// Case, if set, is the only request to make. ShrinkCase shrinks it if it fails.
	Case       *Request
	ShrinkCase bool
	// Known is the accepted faults. ListFailures asks for an entry for every fault.
	Known        *KnownFailures
	ListFailures bool
	// Replay makes the command that asks one request again.
	Replay func(request string) string
	// Rerun is the command that tries the known failures again.
	Rerun string
	// Again is the command of this whole run, for a fault that no one request shows.
	Again string
}

// Findings is the outcome of a run.
type Findings struct {
	reports.Report
	// Failures would accept every fault that was found. It is nil if the run was cut short.
	Failures *KnownFailures
}

// A session is one run against one peer. It sends the cases, and has each outcome counted and each failure
// investigated.
type session struct {
	*faultFinder
	// chosen is the types of request that are tested.
	chosen  []*topic
	tallies tallies
	classes sweep.Classes
	budget  streamBudget
	// stale holds a result for each known failure that no longer fails.
	stale []spec.Result
	// endingNotes tell what was unusual, but no fault, in how the process ended.
	endingNotes []string
}

// Run tests a peer. An error means that it could not be started or greeted, or that the options are wrong.
func Run(ctx context.Context, peer adapter.Peer, options Options) (Findings, error) {
	s := &session{
		faultFinder: newFaultFinder(newExaminer(ctx, peer, options), options),
		tallies:     tallies{},
		budget:      streamBudget{},
	}
	if options.Time > 0 {
		limited, cancel := context.WithTimeoutCause(ctx, options.Time, fmt.Errorf("--time %v ran out", options.Time))
		defer cancel()
		s.Asking = limited
	}
	defer s.HangUp(time.Second)

	err := s.Start()
	switch {
	case err != nil && s.Asking.Err() != nil:
		return Findings{Report: s.nothingChecked(fmt.Sprint(context.Cause(s.Asking), " before the handshake"))}, nil
	case err != nil:
		return Findings{}, err
	case len(s.requests) == 0:
		return Findings{Report: s.nothingChecked("it declares no type of request that tilecheck knows")}, nil
	}
	s.chosen = s.topicsFor(options.Laws)
	if len(s.chosen) == 0 {
		return Findings{}, check.ErrNoLaw
	}
	// The laws pick the types of request, and never lower the level.
	s.Laws = s.Laws.With(spec.ConformSameTree, spec.ConformExact)

	if options.Case != nil {
		return s.runCase(*options.Case)
	}
	s.replayKnown()
	planned := s.runDefaultUnits()
	if options.Time > 0 {
		s.runExtraUnits(ctx, planned)
	}
	s.judgeEnding()
	return Findings{s.report(), s.failures()}, nil
}

// topicsFor lists the declared topics that bear on a chosen law.
func (j judge) topicsFor(laws spec.Filter) []*topic {
	return slices.DeleteFunc(slices.Clone(topics()), func(t *topic) bool {
		bearing := slices.Concat(j.lawsOf(t), protocolLaws, []spec.Law{spec.ConformRepeatable, spec.ConformKnownFailures})
		return !slices.Contains(j.requests, t.name) || len(laws.Among(bearing)) == 0
	})
}

func (s *session) runCase(r Request) (Findings, error) {
	if !s.allows(r) {
		return Findings{}, errors.New("the case is outside what the implementation declares in its reply to hello")
	}
	s.chosen = []*topic{topicOf(r.Type)}
	s.Wary = true
	s.takeUp(s.try(r), 0)
	s.judgeEnding()
	return Findings{Report: s.report()}, nil
}

// runDefaultUnits runs the small cases and then the sampled ones. It returns how many units that is.
func (s *session) runDefaultUnits() int {
	small := smallUnits(s.hello, s.chosen)
	s.firstSampled = len(small)
	units := append(small, sampledUnits(s.hello, s.chosen, s.Seed)...)
	s.Stop(s.Serially().Work(s.Asking, len(units), func(nth int) error { return s.runUnit(units[nth], nth) }))
	return len(units)
}

// runExtraUnits spends the rest of the time on more samples. The end of the time is then the normal end of the
// run, so only ctx may cut short the request that is in flight.
func (s *session) runExtraUnits(ctx context.Context, first int) {
	timeLeft := s.Asking
	s.Asking = ctx
	_ = s.Serially().WorkOn(timeLeft, first, func(nth int) error { // the client knows any other reason to stop
		return s.runUnit(extraUnit(s.hello, s.chosen, s.Seed, nth-first), nth)
	})
}

// runUnit returns why the run cannot go on, if it cannot.
func (s *session) runUnit(cases unit, nth int) error {
	for _, r := range cases() {
		if s.leavesOut(r) {
			continue
		}
		stallsBefore := s.Stalls
		o := s.try(r)
		s.budget.charge(o, s.Stalls-stallsBefore)
		s.takeUp(o, nth)
	}
	return s.Stopped()
}

// leavesOut reports whether a request's stream has cost too much. Unlawful requests with one flaw all test
// the same guard, so leaving some of those out leaves no doubt.
func (s *session) leavesOut(r Request) bool {
	spent := s.budget[r.stream()]
	if r.flaw() != "" {
		return spent.exceedsUnlawful()
	}
	if !spent.exceedsLawful(s.classifies()) {
		return false
	}
	s.tallies.of(r.Type).leftOut = fmt.Sprintf("the remaining %s requests were left out after %s",
		r.stream(), words.Count(spent.losses, "restart"))
	return true
}

// takeUp counts an outcome and looks into each way in which it fails. It then does the same for a failure
// that was met on the way to this outcome, but not for those that are met while shrinking.
func (s *session) takeUp(o outcome, unit int) {
	aside := s.takeAside()
	counted := s.tallies.of(o.Request.Type)
	if s.isExcusedRefusal(o) {
		counted.excusedRefusals++
	} else {
		counted.add(o, s.lawsOf(topicOf(o.Request.Type)))
	}
	if !o.Unasked && !o.Unsupported {
		s.classes.Count(o.Request.classes())
	}
	ways := s.signatures(o)
	counted.addBreaks(o, ways, unit)
	if o.Request.Type == "program" && s.Case == nil && !o.Unasked && !o.Unsupported {
		counted.addSizes(o.Request, ways)
	}
	s.noteSeenTogether(ways)
	for _, way := range ways {
		counted.failures[way]++
		if s.Case == nil || s.ShrinkCase {
			s.investigate(o, way, unit)
		} else {
			s.faults = append(s.faults, fault{signature: way, outcome: o})
		}
	}
	s.takeAside()
	if aside != nil {
		s.takeUp(*aside, unit)
	}
}
