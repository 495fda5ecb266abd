package commands

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/memory"
	"github.com/tilecheck/tilecheck/spec"
)

// errUnbuilt wraps why a model was given up before its search began.
var errUnbuilt = errors.New("while the model was being built")

// buildPoll is how long a model may go on being built once time is up, so that a small one is never given
// up. When memory runs out there is no such grace.
const buildPoll = 100 * time.Millisecond

// checkWithinBudget is [explore.Check], whose search keeps the budgets, with a watch on the time before
// the search: a model of a million ranks takes seconds and gigabytes to build. The building cannot be
// stopped, so after errUnbuilt the caller must report and exit.
func checkWithinBudget(ctx context.Context, m explore.Model, o explore.Options) ([]spec.Result, error) {
	var searching atomic.Bool
	watched := o
	watched.Progress = func(states int64) {
		searching.Store(true)
		if o.Progress != nil {
			o.Progress(states)
		}
	}
	var results []spec.Result
	done := make(chan error, 1)
	go func() {
		var err error
		results, err = explore.Check(ctx, m, watched)
		done <- err
	}()
	stopped := ctx.Done()
	for {
		select {
		case err := <-done:
			return results, err
		case <-time.After(buildPoll):
		case <-stopped:
			stopped = nil
			if !errors.Is(context.Cause(ctx), memory.ErrExhausted) {
				continue
			}
		}
		if searching.Load() {
			continue
		}
		if ctx.Err() != nil {
			return nil, fmt.Errorf("%w %w", context.Cause(ctx), errUnbuilt)
		}
	}
}

// unbuilt is the result of a model that was given up.
func (e Exploration) unbuilt(subject string, why error) spec.Result {
	law := spec.ProgramDeadlock
	if e.Reliable {
		law = spec.ExploreDelivered
	}
	if !e.Laws.Picks(law) {
		law = e.Laws.Among(spec.Laws())[0]
	}
	return spec.Result{Law: law, Subject: subject, Verdict: spec.Inconclusive, Evidence: spec.Observed,
		States: new(int64(0)), Message: why.Error()}
}
