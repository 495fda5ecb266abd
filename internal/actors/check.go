package actors

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/tilecheck/tilecheck/internal/memory"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// patience is how much work a search goes on for, to decide the other laws, once one is broken.
const patience = 10_000_000

// Options is how to check a workload.
type Options struct {
	// Sweep has the laws to check. Its seed, shard and progress are for samples.
	Sweep sweep.Options
	// Samples, if above 0, is how many random runs to make in place of the search.
	Samples int
	// Plain switches off the reduction.
	Plain bool
	// Progress, if set, is told the number of states now and then.
	Progress func(states int64)
}

// Check holds a handler to each law. When ctx ends or the memory runs out, the laws that have not been broken are
// inconclusive. An error means that the workload or the options are wrong.
func Check(ctx context.Context, handler Handler, workload Workload, o Options) (Outcome, error) {
	c := &checker{memo: newMemo(handler), workload: workload, picked: o.Sweep.Laws.Among(Laws())}
	if len(c.picked) == 0 {
		return Outcome{}, errors.New("no law that is checked here was picked, so there is nothing to check")
	}
	if err := workload.Validate(); err != nil {
		return Outcome{}, err
	}
	c.base = spec.Result{Evidence: spec.Exhaustive, States: new(int64(0))}
	if o.Samples > 0 {
		c.base = spec.Result{Evidence: spec.Sampled, Seed: &o.Sweep.Seed}
	}
	c.table, c.stopped = newTable(c.memo, workload)
	switch {
	case c.stopped != nil || c.table.failedStart != nil:
	case o.Samples > 0:
		c.sample(ctx, o)
	default:
		c.search(ctx, o)
	}
	return c.conclude(ctx, minimize)
}

// Replay makes a stored run again, and judges its law on it. A run that no longer breaks the law is inconclusive.
func Replay(ctx context.Context, handler Handler, stored Counterexample) (Outcome, error) {
	c := &checker{memo: newMemo(handler), workload: stored.Workload, picked: []spec.Law{stored.Law}}
	c.base = spec.Result{Evidence: spec.Observed, Cases: 1}
	c.table, c.stopped = newTable(c.memo, stored.Workload)
	if c.stopped == nil && c.table.failedStart == nil {
		found, err := newWorld(c.table).replay(ctx, stored)
		if err == nil {
			c.witnesses = []witness{found}
		} else {
			c.stopped = fmt.Errorf("%w, which says nothing of other runs", err)
		}
	}
	return c.conclude(ctx, func(_ context.Context, found witness) witness { return found })
}

// A checker gathers what is known of a handler.
type checker struct {
	memo     *memo
	workload Workload
	picked   []spec.Law
	table    *table
	// base is what every result starts from.
	base spec.Result

	witnesses []witness
	// units has the sample that first broke each law.
	units map[spec.Law]int
	// stopped is why some runs were not made.
	stopped error
	// endless is true if no sampled run reached a dead end, and elsewhere if every sample is another shard's.
	endless, elsewhere bool
	// endedRuns is the table's, before shortening adds runs of its own.
	endedRuns bool
	notes     []string
}

func (c *checker) search(ctx context.Context, o Options) {
	s := &search{world: newWorld(c.table), laws: c.picked, reduced: !o.Plain, budget: unlimited, patience: patience}
	limit := memory.Limit(ctx)
	s.poll = func(states int64) error {
		if o.Progress != nil {
			o.Progress(states)
		}
		return roomLeft(limit)
	}
	c.stopped = s.run(ctx)
	c.witnesses = s.witnesses
	c.base.States = &s.states
	c.base.Cases = s.deadEnds
	if c.stopped != nil && !errors.Is(c.stopped, errViolated) {
		c.stopped = fmt.Errorf("%w after %s; none so far breaks this law; %s", c.stopped, words.Count(s.states, "state"), c.table.mostStates())
	}
}

// roomLeft stops a search while there is still memory to report in.
func roomLeft(limit int64) error {
	if memory.Held() <= limit-limit/8 {
		return nil
	}
	debug.FreeOSMemory()
	if memory.Held() > limit-limit/4 {
		return memory.ErrExhausted
	}
	return nil
}

func (c *checker) sample(ctx context.Context, o Options) {
	runs, err := newSampler(ctx, newWorld(c.table), c.picked)
	c.units = map[spec.Law]int{}
	var cutOff int64
	limit := memory.Limit(ctx)
	if err == nil {
		err = o.Sweep.Serially().Work(ctx, o.Samples, func(unit int) error {
			made, err := runs.sample(ctx, uint64(sweep.CaseSeed(o.Sweep.Seed, "actors", unit)))
			for _, found := range made.witnesses {
				if _, known := c.units[found.law]; !known {
					c.units[found.law] = unit
					c.witnesses = append(c.witnesses, found)
				}
			}
			if err != nil {
				return err
			}
			c.base.Cases++
			if made.cutOff {
				cutOff++
			}
			if _, hung := c.units[spec.ConformTimely]; hung {
				return errViolated
			}
			return roomLeft(limit)
		})
	}
	c.stopped = err
	if err != nil && !errors.Is(err, errViolated) {
		c.stopped = fmt.Errorf("%w after %s; none so far breaks this law", err, words.Count(c.base.Cases, "run"))
	}
	c.elsewhere = err == nil && c.base.Cases == 0
	c.endless = cutOff > 0 && cutOff == c.base.Cases
	if cutOff > 0 {
		c.notes = append(c.notes, fmt.Sprintf("%s of %s did not end and had to be cut off, so only the steps were judged; %s",
			words.Number(cutOff), words.Count(c.base.Cases, "run"), c.table.mostStates()))
	}
}
