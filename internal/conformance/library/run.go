package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// defaultTimeout is how long one call may take before it is tried again as a suspected hang.
const defaultTimeout = 5 * time.Second

// A run gives up after this many hangs, or aborts and errors, since each costs waits or launches.
const maxHangs, maxAborts = 12, 64

// Options is what to test, and how.
type Options struct {
	sweep.Options
	// Ranks lists the sizes of communicator, in ascending order. The default is 1 to 6.
	Ranks []int
	// Functions defaults to all of the driver's. Those in Skipped are left out.
	Functions, Skipped []Function
	// Views defaults to all of the driver's.
	Views []View
	// Case, if set, is run instead of the sweep, in a world of at least the largest of Ranks.
	Case    *Case
	Timeout time.Duration
	// Known, if set, is the faults to accept.
	Known *KnownFailures
}

// Findings is what a run found.
type Findings struct {
	reports.Report
	// Failures lists every fault, for a file of known failures. It is nil if the run did not finish.
	Failures *KnownFailures
}

// run is the state of one sweep.
type run struct {
	Options
	*caller
	// world is the number of ranks that are launched.
	world int
	// laws is the chosen ones among the driver's.
	laws []spec.Law

	// cases is those of all shards, and planned this shard's. Each planned case that is reached is then finished,
	// refused, or left out because a call like it did not return: excused if that is known, and else abandoned.
	cases, planned, finished, excused, abandoned []Case
	refusals                                     refusals
	surprises                                    []surprise
	failures                                     []*failure
	stale                                        []spec.Result
	hangs, aborts                                int
	// stopped says why the sweep ended early.
	stopped error
	notes   []string
}

// Run tests a library. An error means that the options are wrong, or that no job could be launched.
func Run(ctx context.Context, driver Driver, options Options) (Findings, error) {
	r, err := newRun(driver, options)
	if err != nil {
		return Findings{}, err
	}
	defer r.kill()
	err = r.launch(ctx, r.world)
	if err == nil {
		err = r.plan()
	}
	if err != nil && ctx.Err() == nil {
		return Findings{}, err
	}
	if err == nil {
		r.stopped = r.test(ctx) // what has been found before an error stands
	}
	if ctx.Err() != nil {
		r.stopped = context.Cause(ctx)
	}
	return Findings{Report: r.report(), Failures: r.listFailures()}, nil
}

var errNothingToCheck = errors.New("--law, --op and --skip-op together leave nothing to check")

// newRun refuses what it can before anything is launched.
func newRun(driver Driver, options Options) (*run, error) {
	r := &run{
		Options: options,
		caller:  &caller{driver: driver, about: driver.Describe(), timeout: cmp.Or(options.Timeout, defaultTimeout)},
	}
	r.laws = options.Laws.Among(r.about.Laws.all())
	if len(r.laws) == 0 {
		return nil, fmt.Errorf("--law picks none of the %s/ laws, so there is nothing to check", r.about.Laws.Result.Family())
	}
	if options.Case != nil {
		r.world = slices.Max(append([]int{options.Case.WorldSize()}, options.Ranks...))
		return r, nil
	}
	if r.Ranks == nil {
		r.Ranks = []int{1, 2, 3, 4, 5, 6}
	}
	r.world = slices.Max(r.Ranks)
	if len(r.Views) == 0 {
		r.Views = r.about.Views
	}
	if len(r.Functions) == 0 {
		r.Functions = r.about.Functions
	}
	r.Functions = without(r.Functions, r.Skipped)
	if len(r.Skipped) > 0 {
		r.notes = append(r.notes, "--skip-op left out "+words.List(r.Skipped, 0))
	}
	if len(r.Functions) == 0 {
		return nil, errNothingToCheck
	}
	return r, nil
}

func without(functions, unwanted []Function) []Function {
	return slices.DeleteFunc(slices.Clone(functions), func(f Function) bool { return slices.Contains(unwanted, f) })
}

// plan chooses the cases, once the library has said what it has.
func (r *run) plan() error {
	if r.Case != nil {
		if lacked := r.lacked(*r.Case); lacked != "" {
			return fmt.Errorf("%s has no %s", r.library.Name, lacked)
		}
		r.cases = []Case{*r.Case}
		r.planned = r.cases
		return nil
	}
	had := without(r.Functions, r.library.Lacks)
	if len(had) == 0 {
		return fmt.Errorf("%s has no %v, so there is nothing to check", r.library.Name, r.Functions[0])
	}
	if lacked := without(r.Functions, had); len(lacked) > 0 {
		r.notes = append(r.notes, "the library lacks "+words.List(lacked[:min(len(lacked), 3)], len(lacked)))
	}
	all := space{r.about, had, r.Ranks, r.Views, r.library.Algorithms, r.Seed}.cases()
	r.cases = slices.DeleteFunc(all, func(c Case) bool {
		return !slices.ContainsFunc(r.laws, func(law spec.Law) bool { return r.canBreak(c, law) })
	})
	if len(r.cases) == 0 {
		return errNothingToCheck
	}
	for i, c := range r.cases {
		if r.Shard.Takes(i) {
			r.planned = append(r.planned, c)
		}
	}
	return nil
}

// lacked names a function or an algorithm of a case that the library does not have, if there is one.
func (r *run) lacked(c Case) string {
	for _, call := range c.Calls() {
		if slices.Contains(r.library.Lacks, call.Function) {
			return call.Function.Name
		}
		named := func(a Algorithm) bool { return a.Name == call.Algorithm }
		if call.Algorithm != "" && !slices.ContainsFunc(r.library.Algorithms, named) {
			return call.Algorithm
		}
	}
	return ""
}

// canBreak reports whether a law has anything to say of a case.
func (r *run) canBreak(c Case, law spec.Law) bool {
	return slices.ContainsFunc(c.Calls(), func(c Case) bool {
		row := c.Function.Row()
		switch law {
		case r.about.Laws.Returns:
			return true
		case r.about.Laws.Barrier:
			return c.Function.Barrier() && c.Late != nil
		case r.about.Laws.RankOrder:
			return c.Recording
		case r.about.Laws.Result:
			return !c.Function.Barrier() && !c.Extreme
		case r.about.Laws.InputKept:
			return !c.Function.Barrier() && !c.oneBuffer() && (!c.InPlace || row.Rooted() || row.Prefix)
		}
		return !c.Function.Barrier()
	})
}

func (r *run) test(ctx context.Context) error {
	if err := r.replayKnown(ctx); err != nil {
		return err
	}
	runner := r.Serially()
	if r.Case != nil {
		runner.Shard = sweep.Shard{} // a case that is given is made in any shard
	}
	var gaveUp error
	err := runner.Work(ctx, len(r.cases), func(i int) error {
		if r.hangs >= maxHangs || r.aborts >= maxAborts {
			gaveUp = fmt.Errorf("the run gave up after %d calls that did not return", r.hangs+r.aborts)
			return gaveUp
		}
		return r.try(ctx, r.cases[i])
	})
	if err != nil && gaveUp == nil {
		return err
	}
	if err := r.finish(ctx); err != nil {
		r.notes = append(r.notes, err.Error())
	}
	return cmp.Or(r.findReplays(ctx), gaveUp)
}

// try checks one case, and keeps each failure that is not like an earlier one.
func (r *run) try(ctx context.Context, c Case) error {
	if f := r.covering(c, r.about.Laws.Returns); f != nil {
		if f.known {
			r.excused = append(r.excused, c)
		} else {
			r.abandoned = append(r.abandoned, c)
		}
		return nil
	}
	if reason := r.refusals.foreseen(c); reason != "" {
		r.refusals.add(c, reason)
		return nil
	}
	found, err := r.check(ctx, c, r.world, r.limitOf(c))
	if err != nil {
		return err
	}
	if found.refusal != "" {
		r.refusals.add(c, found.refusal)
	} else {
		r.finished = append(r.finished, c)
	}
	if found.surprise != "" {
		r.surprises = append(r.surprises, surprise{c, found.surprise})
	}
	switch {
	case r.timedOut(found.outcome):
		r.hangs++
	case !r.returned(found.outcome):
		r.aborts++
	}
	for _, law := range r.about.Laws.all() {
		if against := found.findings.Against(law); len(against) > 0 {
			r.keep(ctx, &failure{Case: found.culprit, law: law, findings: against, world: r.world, recurs: found.recurs})
		}
	}
	return nil
}

// limitOf spares the full wait for a case with the features of a hang that has been seen in the same collective.
func (r *run) limitOf(c Case) time.Duration {
	for _, f := range r.failures {
		if isTimeout(f.findings) && f.findings.Verdict() == spec.Violated && f.Function.Op == c.Function.Op &&
			len(f.features()) > 0 && f.resembles(c) {
			return min(r.glance(c), r.limit())
		}
	}
	return r.limit()
}
