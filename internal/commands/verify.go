package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Verify runs the catalogue.
func Verify(ctx context.Context, options sweep.Options) (reports.Report, error) {
	report := sweep.Run(ctx, "verify", catalogue.Sweeps(), options)
	if len(report.Results) == 0 {
		return report, check.ErrNoLaw
	}
	return report, nil
}

// Replay checks one law on one counterexample from a report.
func Replay(counterexample []byte, options sweep.Options) (reports.Report, error) {
	laws := options.Laws.Among(spec.Laws())
	if len(laws) != 1 {
		return reports.Report{}, errors.New("--case needs --law to name exactly one law")
	}
	for _, s := range catalogue.Sweeps() {
		if s.Replay == nil || !slices.Contains(s.Laws, laws[0]) {
			continue
		}
		findings, err := s.Replay(counterexample)
		if err != nil {
			return reports.Report{}, fmt.Errorf("--case: %w", err)
		}
		results := findings.Results(laws, spec.Result{
			Subject: "the given case", Evidence: spec.Observed, Cases: 1, Counterexample: counterexample,
		})
		if laws[0].IsClaim() && results[0].Verdict == spec.Violated {
			results[0].Verdict = spec.Refuted
		}
		results[0] = s.Pictured(results[0])
		return reports.New("verify", options.Seed, results), nil
	}
	return reports.Report{}, check.ErrNoLaw
}

// VerifyPlan builds one schedule and checks it as it streams past.
func VerifyPlan(ctx context.Context, c gen.Cast, options sweep.Options) (reports.Report, error) {
	p := catalogue.CastLaws()
	p.Laws = cast.Laws(model.Broadcast, cast.Ordered)
	if len(options.Laws.Among(p.Laws)) == 0 {
		return reports.Report{}, check.ErrNoLaw
	}
	router, err := tiling.NewRouter(c.Plan())
	if err != nil {
		return reports.Report{}, err
	}
	s := p.Sweep(c.String(), spec.Observed, 1)
	s.Run = func(ctx context.Context, _ int, _ uint64, tally *sweep.Tally) {
		var watch cast.Watch
		catalogue.StartWatch(&watch, router, c.Plan().Group())
		steps := 0
		router.Steps(func(step model.Step) bool {
			steps++
			return watch.Step(step) && (steps%(1<<16) != 0 || ctx.Err() == nil)
		})
		if watch.Holds() {
			tally.Cases++
		} else if ctx.Err() == nil {
			p.Try(c, tally)
		}
	}
	return sweep.Run(ctx, "verify", []sweep.Sweep{s}, options), nil
}
