package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Catalogue returns every sweep that verify runs on the built-in model.
func Catalogue() []Sweep {
	return slices.Concat(
		tileSweeps(),
		castSweeps(),
		proofSweeps(),
		execSweeps(),
		programSweeps(),
		exploreSweeps(),
		layoutSweeps(),
		meshSweeps(),
		claimSweeps(),
	)
}

// ErrNoLaw refuses a run in which the chosen laws leave nothing to check.
var ErrNoLaw = errors.New("--law matches no law that is checked here, so there is nothing to check")

// Verify runs the catalogue.
func Verify(ctx context.Context, options Options) (reports.Report, error) {
	report := Run(ctx, "verify", Catalogue(), options)
	if len(report.Results) == 0 {
		return report, ErrNoLaw
	}
	return report, nil
}

// Replay checks one law on one counterexample from a report.
func Replay(counterexample []byte, options Options) (reports.Report, error) {
	laws := options.Laws.Among(spec.Laws())
	if len(laws) != 1 {
		return reports.Report{}, errors.New("--case needs --law to name exactly one law")
	}
	for _, sweep := range Catalogue() {
		if sweep.Replay == nil || !slices.Contains(sweep.Laws, laws[0]) {
			continue
		}
		findings, err := sweep.Replay(counterexample)
		if err != nil {
			return reports.Report{}, fmt.Errorf("--case: %w", err)
		}
		results := findings.Results(laws, spec.Result{
			Subject: "the given case", Evidence: spec.Observed, Cases: 1, Counterexample: counterexample,
		})
		if laws[0].IsClaim() && results[0].Verdict == spec.Violated {
			results[0].Verdict = spec.Refuted
		}
		results[0] = sweep.pictured(results[0])
		return reports.New("verify", options.Seed, results), nil
	}
	return reports.Report{}, ErrNoLaw
}
