package commands

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tilecheck/tilecheck/internal/actors"
	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/formats/storyfile"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// ActorExploration is one call of the explorer on a user's own actors.
type ActorExploration struct {
	actors.Options
	Command []string
	Timeout time.Duration
	// Flags are the typed flags that a replay command needs.
	Flags []string
}

// ExploredActors is a report, and the shortest counterexample in the forms that it can be saved in. Each may be nil.
type ExploredActors struct {
	Report reports.Report
	Story  *storyfile.Story
	Log    *castlog.Log
}

// Run searches or samples the runs of a workload.
func (e ActorExploration) Run(ctx context.Context, workload actors.Workload) (ExploredActors, error) {
	if err := workload.Validate(); err != nil {
		return ExploredActors{}, err
	}
	return e.with(ctx, workload, func(handler actors.Handler) (actors.Outcome, error) {
		return actors.Check(ctx, handler, workload, e.Options)
	})
}

// Replay makes a saved run again.
func (e ActorExploration) Replay(ctx context.Context, saved actors.Counterexample) (ExploredActors, error) {
	return e.with(ctx, saved.Workload, func(handler actors.Handler) (actors.Outcome, error) {
		return actors.Replay(ctx, handler, saved)
	})
}

// with starts the process, and reports what check finds of it.
func (e ActorExploration) with(ctx context.Context, workload actors.Workload, check func(actors.Handler) (actors.Outcome, error),
) (explored ExploredActors, err error) {
	subject := words.Clip(words.Command(e.Command...), 120)
	process, err := actors.Start(ctx, adapter.Command(e.Command), e.Timeout)
	if err != nil && ctx.Err() != nil {
		return explored, context.Cause(ctx)
	}
	if err != nil {
		return explored, fmt.Errorf("%s: %w", subject, err)
	}
	defer process.Close()
	outcome, err := check(process)
	if err != nil {
		return explored, err
	}
	replay := words.Command(append([]string{"tilecheck", "explore"}, e.Flags...)...) + " -- " + words.Command(e.Command...)
	for i, result := range outcome.Results {
		outcome.Results[i].Subject = cmp.Or(words.Clip(process.Name(), 60), subject)
		if result.Verdict == spec.Violated {
			outcome.Results[i].Replay = replay
		}
		if stored := result.Counterexample; stored != nil && (explored.Story == nil || len(stored) < len(explored.Story.Counterexample)) {
			explored.Story = &storyfile.Story{Flags: []string{"--actors"}, Message: result.Message, Counterexample: stored}
		}
	}
	explored.Log = outcome.Log
	explored.Report = e.Sweep.Report(sweep.Summary{
		Command: "explore", Results: outcome.Results, Notes: outcome.Notes, Finished: outcome.Finished,
		Identity: fmt.Sprint(workload.Flags(), e.Samples, e.Sweep.Laws.Among(actors.Laws())),
	})
	return explored, nil
}
