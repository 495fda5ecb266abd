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

// DefaultTimeout is how long one call may take before it is tried again as a suspected hang.
const DefaultTimeout = 10 * time.Second

// A run gives up after this many hangs, or aborts and errors, since each costs a wait or a launch.
const maxHangs, maxAborts = 3, 16

// failure is the case to show for one function and one law.
type failure struct {
	Case
	law      spec.Law
	findings spec.Findings
	world    int
	recurs   recurrence
}

// Options is what to test, and how.
type Options struct {
	sweep.Options
	// Ranks lists the sizes of communicator, in ascending order. The default is 1 to 6.
	Ranks []int
	// Functions defaults to all of the driver's. Those in Skipped are left out.
	Functions, Skipped []Function
	// Case, if set, is run instead of the sweep, in a world of at least the largest of Ranks.
	Case    *Case
	Timeout time.Duration
}

// run is the state of one sweep.
type run struct {
	Options
	*caller
	// world is the number of ranks that are launched.
	world int
	// laws is the chosen ones among the driver's.
	laws []spec.Law

	// cases is those of all shards, planned this shard's, and finished those that were made.
	cases, planned, finished []Case
	failures                 []*failure
	// abandoned holds the forms that did not return, and so get no more cases.
	abandoned     map[form]bool
	hangs, aborts int
	// stopped says why the sweep ended early.
	stopped error
	notes   []string
}

// Run tests a library. An error means that the options are wrong, or that no job could be launched.
func Run(ctx context.Context, driver Driver, options Options) (reports.Report, error) {
	r, err := plan(driver, options)
	if err != nil {
		return reports.Report{}, err
	}
	defer r.kill()
	err = r.test(ctx)
	switch {
	case ctx.Err() != nil:
		r.stopped = context.Cause(ctx)
	case err != nil && r.name == "":
		return reports.Report{}, err
	case err != nil:
		r.stopped = err // what has been found so far stands
	}
	return r.report(), nil
}

func plan(driver Driver, options Options) (*run, error) {
	r := &run{
		Options:   options,
		caller:    &caller{driver: driver, about: driver.Describe(), timeout: cmp.Or(options.Timeout, DefaultTimeout)},
		abandoned: map[form]bool{},
	}
	r.laws = options.Laws.Among(r.about.Laws.all())
	if len(r.laws) == 0 {
		return nil, fmt.Errorf("--law picks none of the %s/ laws, so there is nothing to check", r.about.Laws.Result.Family())
	}
	if options.Case != nil {
		r.cases = []Case{*options.Case}
		r.planned = r.cases
		r.world = slices.Max(append([]int{options.Case.worldSize()}, options.Ranks...))
		return r, nil
	}
	r.chooseCases()
	if len(r.cases) == 0 {
		return nil, errors.New("--law, --op and --skip-op together leave nothing to check")
	}
	for i, c := range r.cases {
		if r.Shard.Takes(i) {
			r.planned = append(r.planned, c)
		}
	}
	return r, nil
}

func (r *run) chooseCases() {
	if r.Ranks == nil {
		r.Ranks = []int{1, 2, 3, 4, 5, 6}
	}
	if len(r.Functions) == 0 {
		r.Functions = r.about.Functions
	}
	r.Functions = slices.DeleteFunc(slices.Clone(r.Functions), func(f Function) bool {
		return slices.Contains(r.Skipped, f)
	})
	if len(r.Skipped) > 0 {
		r.notes = append(r.notes, "--skip-op left out "+words.List(r.Skipped, 0))
	}
	r.world = slices.Max(r.Ranks)
	r.cases = slices.DeleteFunc(allCases(r.Functions, r.Ranks, r.Seed), func(c Case) bool {
		return !slices.ContainsFunc(r.laws, func(law spec.Law) bool { return r.canBreak(c, law) })
	})
}

// canBreak reports whether a law has anything to say of a case.
func (r *run) canBreak(c Case, law spec.Law) bool {
	switch law {
	case r.about.Laws.RankOrder:
		return c.Recording
	case r.about.Laws.InputKept:
		return !c.Function.Row().OneBuffer() && (!c.InPlace || c.Function.Op.Rooted())
	}
	return true
}

func (r *run) test(ctx context.Context) error {
	runner := r.Serially()
	if r.Case != nil {
		runner.Shard = sweep.Shard{} // a case that is given is made in any shard
	}
	err := runner.Work(ctx, len(r.cases), func(i int) error {
		if r.hangs >= maxHangs || r.aborts >= maxAborts {
			r.stopped = fmt.Errorf("the run gave up after %d calls that did not return", r.hangs+r.aborts)
			return r.stopped
		}
		if r.abandoned[r.cases[i].form()] {
			return nil
		}
		return r.try(ctx, r.cases[i])
	})
	if err != nil && r.stopped == nil {
		return err
	}
	if err := r.finish(ctx); err != nil {
		r.notes = append(r.notes, err.Error())
	}
	return r.findReplays(ctx)
}

// try checks one case, and keeps a function's first failure of each law.
func (r *run) try(ctx context.Context, c Case) error {
	findings, recurs, err := r.check(ctx, c, r.world)
	if err != nil {
		return err
	}
	r.finished = append(r.finished, c)
	switch {
	case timedOut(findings.Against(r.about.Laws.Returns)):
		r.hangs++
		for _, other := range formsOf(c.Function, c.Tile) { // a wait is too costly to repeat for each
			r.abandoned[other.form()] = true
		}
	case !r.returned(findings):
		r.aborts++
		r.abandoned[c.form()] = true
	}
	for _, law := range r.about.Laws.all() {
		against := findings.Against(law)
		known := slices.ContainsFunc(r.failures, func(f *failure) bool { return f.law == law && f.Function == c.Function })
		if len(against) == 0 || known {
			continue
		}
		f := &failure{Case: c, law: law, findings: against, world: r.world, recurs: recurs}
		r.failures = append(r.failures, f)
		if r.Case != nil {
			f.recurs = alone
		} else if r.Laws.Picks(law) && recurs == untried && against.Verdict() == spec.Violated {
			r.shrink(ctx, f)
		}
	}
	return nil
}

// shrink looks for a smaller case that fails in the same way. It stops at the first wait.
func (r *run) shrink(ctx context.Context, f *failure) {
	stopped := false
	f.Case, f.findings = sweep.Shrink(f.Case, f.law, f.findings, smaller, func(candidate Case) spec.Findings {
		if stopped {
			return nil
		}
		findings, err := r.call(ctx, candidate, r.world, r.limit())
		stopped = err != nil || timedOut(findings)
		return findings
	})
}

// findReplays runs each failure again away from the sweep: on as few ranks as it needs, and failing
// that on as many as found it. A replay command is thus one that has been seen to work.
func (r *run) findReplays(ctx context.Context) error {
	byWorld := slices.SortedStableFunc(slices.Values(r.failures), func(a, b *failure) int {
		return a.worldSize() - b.worldSize()
	})
	for _, fewest := range []bool{true, false} {
		for _, f := range byWorld {
			if f.recurs != untried || !r.Laws.Picks(f.law) {
				continue
			}
			world := r.world
			if fewest {
				world = f.worldSize()
			}
			findings, err := r.call(ctx, f.Case, world, r.limit())
			if err != nil {
				return err
			}
			if sweep.Shows(findings.Against(f.law), f.findings[0].Kind) {
				f.recurs, f.world = alone, world
			} else if world == r.world {
				f.recurs = inSweep
			}
		}
	}
	_ = r.finish(ctx) // the library is already known to be at fault
	return nil
}
