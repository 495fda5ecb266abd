package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/check/searches"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// patience is how many moves the search goes on for, to decide the other laws, once one is broken.
const patience = 1_000_000

var errSeveralEndings = errors.New("there is more than one final state")

// Check searches a model and gives a result, without a subject or a replay command, for each law.
// When ctx ends or the memory runs out, the laws that have not been broken are inconclusive.
// An error means that the model or the options are wrong.
func Check(ctx context.Context, m Model, o Options) ([]spec.Result, error) {
	s, err := prepare(m, o)
	if err != nil {
		return nil, err
	}
	outcome, system, err := s.search(ctx, o, new(patience/max(1, s.moveCost)), nil)
	if err != nil {
		return nil, err
	}
	results := s.fixedResults(ctx, o)
	for _, law := range s.laws {
		result := unbroken(law, outcome)
		if at := slices.IndexFunc(outcome.Violations, func(v search.Violation) bool { return v.Law == law }); at >= 0 {
			result, err = s.show(ctx, o, shorten(ctx, system, outcome.Violations[at]))
			if err != nil {
				return nil, err
			}
		}
		result.Law, result.Cases = law, outcome.Endings
		results = append(results, result)
	}
	if len(results) == 0 {
		return nil, errors.New("no law that is checked here was picked, so there is nothing to check")
	}
	for i := range results {
		results[i].Bound, results[i].States = s.bound+", "+o.bound(), &outcome.States
	}
	return results, nil
}

func prepare(m Model, o Options) (subject, error) {
	if m == nil {
		return subject{}, errors.New("there is no model")
	}
	if err := o.validate(); err != nil {
		return subject{}, err
	}
	s, err := m.prepare(o)
	s.laws = o.Laws.Among(s.laws)
	return s, err
}

func (s subject) fixedResults(ctx context.Context, o Options) []spec.Result {
	if s.fixed == nil {
		return nil
	}
	return slices.DeleteFunc(s.fixed(ctx), func(result spec.Result) bool { return !o.Laws.Picks(result.Law) })
}

// search returns what the search found, and the system that it searched. If endings is not nil, it
// gathers the final states there.
func (s subject) search(ctx context.Context, o Options, patience *int64, endings map[search.Hash]bool,
) (outcome search.Outcome, system search.System, err error) {
	run := func(o Options, patience *int64, ended func() error) error {
		system, err = s.system(ctx, o)
		if err != nil {
			return err
		}
		clear(endings)
		outcome = search.Search(ctx, system, search.Options{
			Reduced: o.uses(PartialOrder), Laws: s.laws, Memory: o.Memory, Progress: o.Progress, Patience: patience,
			Ended: func() error {
				if endings != nil {
					endings[system.Observe()] = true
				}
				return ended()
			},
		})
		return nil
	}
	// Every run with mailboxes is a run with FIFO links, where sends from different ranks commute.
	// If those break no law and all end alike, so do these.
	if o.Network == Mailbox && s.relaxes && o.uses(Relax) {
		relaxed, seen := o, 0
		relaxed.Network = FIFO
		err := run(relaxed, new(int64(0)), func() error {
			seen++
			if seen > 1 {
				return errSeveralEndings
			}
			return nil
		})
		if err != nil || len(outcome.Violations) == 0 && !errors.Is(outcome.Stopped, errSeveralEndings) {
			return outcome, system, err
		}
	}
	err = run(o, patience, func() error { return nil })
	return outcome, system, err
}

// atTheEnd lists the laws that say nothing of a run that is stuck.
var atTheEnd = []spec.Law{
	spec.DataResult, spec.DataOrder, spec.DataAgreement, spec.DataInputKept, spec.ExploreOneResult, spec.ProgramLeftover,
}

// unbroken is the result for a law that the search did not see broken.
func unbroken(law spec.Law, outcome search.Outcome) spec.Result {
	result := spec.Result{Verdict: spec.Inconclusive, Evidence: spec.Observed}
	switch {
	case errors.Is(outcome.Stopped, search.ErrViolated):
		result.Message = "the search stopped after another law was broken; --law can pick this one alone"
	case outcome.Stopped != nil:
		result.Message = fmt.Sprintf("%v after %s and %s, at most %s deep; none so far breaks this law", outcome.Stopped,
			words.Count(outcome.States, "state"), words.Count(outcome.Endings, "final state"), words.Count(outcome.Depth, "move"))
	case outcome.Complete == 0 && slices.Contains(atTheEnd, law):
		result.Message = "no run finishes, so there is no result to judge"
	default:
		result.Verdict, result.Evidence = spec.Holds, spec.Exhaustive
	}
	return result
}

// CrossCheck searches a small model twice, as the options say and with no reduction, and holds the
// two to [spec.ExploreReductions].
func CrossCheck(ctx context.Context, m Model, o Options) (spec.Findings, error) {
	s, err := prepare(m, o)
	if err != nil {
		return nil, err
	}
	var summaries []searches.Summary[search.Hash]
	for _, options := range []Options{o, o.unreduced()} {
		summary := searches.Summary[search.Hash]{Finals: map[search.Hash]bool{}}
		outcome, _, err := s.search(ctx, options, nil, summary.Finals)
		if err != nil {
			return nil, err
		}
		if outcome.Stopped != nil {
			return spec.Findings{{Law: spec.ExploreReductions, Unsure: true, Message: outcome.Stopped.Error()}}, nil
		}
		for _, violation := range outcome.Violations {
			summary.Broken = append(summary.Broken, violation.Law)
		}
		summaries = append(summaries, summary)
	}
	return searches.Compare(summaries[0], summaries[1]), nil
}
