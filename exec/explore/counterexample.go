package explore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/exec/explore/internal/threads"
	"github.com/tilecheck/tilecheck/spec"
)

// counterexample is what a result stores.
type counterexample struct {
	Law spec.Law `json:"law"`
	// Runs has one run, or two whose results differ.
	Runs []search.Run `json:"runs"`
	// Shortest says that no run with fewer moves breaks the law.
	Shortest bool `json:"shortest"`
}

func shorten(ctx context.Context, system search.System, v search.Violation) counterexample {
	if v.Law == spec.ExploreOneResult {
		return counterexample{Law: v.Law, Runs: []search.Run{v.Other, v.Run}}
	}
	run, shortest := search.Shorten(ctx, system, v)
	return counterexample{v.Law, []search.Run{run}, shortest}
}

// show replays a counterexample that the search found. It would be a bug for it not to break its law.
func (s subject) show(ctx context.Context, o Options, c counterexample) (spec.Result, error) {
	result, err := s.replay(ctx, o, c)
	if err == nil && result.Verdict != spec.Violated {
		err = errors.New("it breaks no law")
	}
	if err != nil {
		return result, fmt.Errorf("a bug in the explorer: its run against %s does not replay: %w", c.Law, err)
	}
	return result, nil
}

// Replay makes the run in a result's counterexample again, with no reduction, and judges its law on it.
// A run that no longer breaks the law is inconclusive: it says nothing of other runs. An error means that
// the counterexample does not fit the model and the options.
func Replay(ctx context.Context, m Model, o Options, stored json.RawMessage) (spec.Result, error) {
	s, err := prepare(m, o)
	if err != nil {
		return spec.Result{}, err
	}
	var c counterexample
	if err := json.Unmarshal(stored, &c); err != nil {
		return spec.Result{}, err
	}
	if !slices.Contains(s.laws, c.Law) {
		return spec.Result{}, fmt.Errorf("the law %.40q is not checked here", c.Law)
	}
	result, err := s.replay(ctx, o, c)
	result.Bound, result.Cases = s.bound+", "+o.bound(), int64(len(c.Runs))
	return result, err
}

func (s subject) replay(ctx context.Context, o Options, c counterexample) (spec.Result, error) {
	want := 1
	if c.Law == spec.ExploreOneResult {
		want = 2 // one for each result
	}
	if len(c.Runs) != want {
		return spec.Result{}, fmt.Errorf("the number of runs is %d, and must be %d", len(c.Runs), want)
	}
	var stories []search.Story
	var systems []search.System
	for _, run := range c.Runs {
		system, err := s.system(ctx, o.unreduced())
		if err != nil {
			return spec.Result{}, err
		}
		story, err := search.Replay(system, run)
		if err != nil {
			return spec.Result{}, err
		}
		stories, systems = append(stories, story), append(systems, system)
	}
	var findings spec.Findings
	figure := &spec.Figure{}
	if len(stories) == 1 {
		findings = stories[0].Findings.Against(c.Law)
		figure.Sequence = stories[0].Moments
		if c.Law == spec.ProgramDeadlock && stories[0].DrawWaits != nil {
			stories[0].DrawWaits(figure)
		}
		figure.Sequence = abridge(figure.Sequence, findings)
	} else if stories[0].Result != nil && stories[1].Result != nil {
		findings = systems[0].(*threads.System).Differ(systems[1].(*threads.System))
		figure.Sequence = contrast(stories[0].Moments, stories[1].Moments)
	}
	if len(findings) == 0 {
		return spec.Result{Law: c.Law, Verdict: spec.Inconclusive, Evidence: spec.Observed,
			Message: "the saved run does not break this law, which says nothing of other runs"}, nil
	}
	stored, err := json.Marshal(c)
	base := spec.Result{Evidence: spec.Observed, Counterexample: stored, Figure: figure}
	return findings.Results([]spec.Law{c.Law}, base)[0], err
}
