package actors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/castlog"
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

// An Outcome is a result for each law, without a subject or a replay command.
type Outcome struct {
	Results []spec.Result
	// Notes say what the runs did not cover.
	Notes []string
	// Log is the shortest story against a law of delivery, if there is one.
	Log *castlog.Log
	// Finished is false if some runs were not made.
	Finished bool
}

// conclude makes the results. Each witness goes through improve first.
func (c *checker) conclude(ctx context.Context, improve func(context.Context, witness) witness) (Outcome, error) {
	c.base.Bound = c.workload.bound()
	if c.table != nil {
		order := strings.Replace(string(c.table.promise.Order), "none", "any", 1)
		c.base.Bound += fmt.Sprintf(", delivery in %s order", order)
		// Shards ask different questions, and their results join only if they have one bound.
		if questions := words.Count(c.table.questions, "distinct question"); c.base.Evidence == spec.Sampled {
			c.notes = append(c.notes, "the runs put "+questions+" to the handler")
		} else {
			c.base.Bound += ", " + questions
		}
		c.endedRuns = c.table.endedRuns
		c.noteUnusedEvents()
	}
	unrepeatable, unchecked := c.memo.recheck()
	outcome := Outcome{Finished: c.stopped == nil || errors.Is(c.stopped, errViolated)}
	var logged witness
	for _, law := range c.picked {
		result := c.base
		result.Law = law
		at := slices.IndexFunc(c.witnesses, func(found witness) bool { return found.law == law })
		switch {
		case at >= 0 && (unrepeatable == nil || unrepeatable[0].Law != spec.ConformRepeatable):
			found := improve(ctx, c.witnesses[at])
			result = c.show(found, result)
			if isOfDelivery(law) && (logged.world == nil || len(found.run) < len(logged.run)) {
				logged = found
			}
		case len(unrepeatable.Against(law)) > 0:
			result = violated(result, unrepeatable)
		case c.table != nil && len(c.table.failedStart.Against(law)) > 0:
			result.Counterexample = mustMarshal(Counterexample{Law: law, Workload: c.workload, Moves: []storedMove{}})
			result = violated(result, c.table.failedStart)
		default:
			result = c.unbroken(result, unrepeatable, unchecked)
		}
		outcome.Results = append(outcome.Results, result)
	}
	outcome.Notes = c.notes
	if logged.world == nil {
		return outcome, nil
	}
	var err error
	outcome.Log, err = logged.castLog(ctx)
	return outcome, err
}

func isOfDelivery(law spec.Law) bool { return strings.HasPrefix(string(law), "delivery/") }

func violated(result spec.Result, findings spec.Findings) spec.Result {
	if result.Evidence == spec.Exhaustive {
		result.Evidence = spec.Observed
	}
	return findings.Results([]spec.Law{result.Law}, result)[0]
}

func (c *checker) show(found witness, result spec.Result) spec.Result {
	findings, moments := found.tell()
	if found.world.table != c.table {
		findings[0].Message = "with " + words.Command(found.world.Flags()...) + ": " + findings[0].Message
	}
	result.Unit = c.units[found.law]
	result.Figure = &spec.Figure{Sequence: moments}
	result.Counterexample = mustMarshal(found.counterexample())
	return violated(result, findings)
}

// unbroken completes the result of a law that nothing was seen to break.
func (c *checker) unbroken(result spec.Result, unrepeatable spec.Findings, unchecked error) spec.Result {
	var doubt string
	switch law := result.Law; {
	case unrepeatable != nil:
		doubt = "the answers cannot be relied on: see " + string(unrepeatable[0].Law)
	case law == spec.DeliveryOrder && c.memo.Promise().Order == castlog.None:
		result.Verdict = spec.Skipped
		result.Message = "the actors promise no order"
		return result
	case c.stopped != nil || unchecked != nil:
		doubt = cmp.Or(c.stopped, fmt.Errorf("%w before each question had been put a second time", unchecked)).Error()
	case c.table.failedStart != nil:
		doubt = "the actors do not start: see " + string(c.table.failedStart[0].Law)
	case c.elsewhere:
		sweep.LeftToOtherShards(&result)
		return result
	case c.endedRuns && isOfDelivery(law):
		doubt = "some runs end in a panic, a hang or junk; none breaks this law before that"
	case c.endless && slices.Contains([]spec.Law{spec.DeliveryEveryone, spec.DeliveryOrder, spec.DeliveryReplies}, law):
		doubt = "no run came to an end; " + c.table.mostStates()
	default:
		result.Verdict = spec.Holds
		return result
	}
	result.Verdict = spec.Inconclusive
	result.Message = doubt
	if result.Evidence == spec.Exhaustive {
		result.Evidence = spec.Observed
	}
	return result
}

// noteUnusedEvents says which kinds of event no actor was given, and why.
func (c *checker) noteUnusedEvents() {
	t := c.table
	if c.stopped != nil || t.failedStart != nil || len(c.witnesses) > 0 || c.elsewhere {
		return
	}
	given := map[string]bool{"message": t.made[receive], "down": t.made[hearDown], "timeout": t.made[timeOut] || t.made[earlyTimeout]}
	note := func(kind, why string) {
		if !given[kind] {
			c.notes = append(c.notes, fmt.Sprintf("no run gave an actor a %s event: %s", kind, why))
		}
	}
	note("message", "none arrives")
	switch {
	case len(t.watchers) == 0:
		note("down", "no actor watches")
	case t.Crashes == 0:
		note("down", "add --crashes 1 to check that code")
	default:
		note("down", "no actor that watches outlives a crash")
	}
	if t.setsTimer {
		note("timeout", "each timer is stopped in time; add --drops 1 or --early-timeouts 1 to check that code")
	} else {
		note("timeout", "no actor sets a timer")
	}
}
