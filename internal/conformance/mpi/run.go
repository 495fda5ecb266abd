package mpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// DefaultTimeout is how long one call may take before it is tried again as a suspected hang.
const DefaultTimeout = 10 * time.Second

// A run gives up after this many hangs, or aborts and errors, since each costs a wait or a launch.
const maxHangs, maxAborts = 3, 16

var laws = []spec.Law{spec.MPIReturns, spec.MPIResult, spec.MPIRankOrder, spec.MPIInBounds, spec.MPIInputKept}

// Options is what to test, and how. Only Launcher is required.
type Options struct {
	sweep.Options
	// Launcher is the command to which "-n N DRIVER" is appended.
	Launcher []string
	// Compiler is the library's C compiler and its flags. The default is mpicc.
	Compiler []string
	// Ranks lists the sizes of communicator, in ascending order. The default is 1 to 6.
	Ranks []int
	// Functions defaults to all of them. Those in Skipped are left out.
	Functions, Skipped []Function
	// Case, if set, is run instead of the sweep, in a world of at least the largest of Ranks.
	Case    *Case
	Timeout time.Duration
}

// failure is the case to show for one function and one law.
type failure struct {
	Case
	law      spec.Law
	findings spec.Findings
	world    int
	recurs   recurrence
}

// run is the state of one sweep.
type run struct {
	Options
	library
	world int
	laws  []spec.Law

	planned, finished []Case
	failures          []*failure
	// abandoned holds the forms that did not return, and so get no more cases.
	abandoned     map[form]bool
	hangs, aborts int
	// stopped says why the sweep ended early.
	stopped error
	notes   []string
}

// Run tests a library. An error means that it could not be compiled against or launched.
func Run(ctx context.Context, options Options) (reports.Report, error) {
	r, err := plan(options)
	if err != nil {
		return reports.Report{}, err
	}
	folder, err := os.MkdirTemp("", "tilecheck-mpi-")
	if err != nil {
		return reports.Report{}, err
	}
	defer os.RemoveAll(folder)
	defer r.kill()
	if err := r.test(ctx, folder); ctx.Err() != nil {
		r.stopped = context.Cause(ctx)
	} else if err != nil && r.name == "" {
		return reports.Report{}, err
	} else if err != nil {
		r.stopped = err // what has been found so far stands
	}
	return r.report(), nil
}

func plan(options Options) (*run, error) {
	r := &run{Options: options, laws: options.Laws.Among(laws), abandoned: map[form]bool{}}
	r.library = library{launcher: options.Launcher, timeout: cmp.Or(options.Timeout, DefaultTimeout)}
	switch {
	case len(options.Launcher) == 0:
		return nil, errors.New("--mpi needs a launcher, as in: tilecheck conform --mpi -- mpirun")
	case len(r.laws) == 0:
		return nil, errors.New("--law picks none of the mpi/ laws, so there is nothing to check")
	case options.Case != nil:
		r.planned, r.world = []Case{*options.Case}, slices.Max(append([]int{options.Case.worldSize()}, options.Ranks...))
		return r, nil
	}
	if r.Ranks == nil {
		r.Ranks = []int{1, 2, 3, 4, 5, 6}
	}
	if len(r.Functions) == 0 {
		r.Functions = allFunctions()
	}
	r.Functions = slices.DeleteFunc(slices.Clone(r.Functions), func(f Function) bool {
		return slices.Contains(r.Skipped, f)
	})
	if len(r.Skipped) > 0 {
		r.notes = append(r.notes, "--skip-op left out "+words.List(r.Skipped, 0))
	}
	r.world = slices.Max(r.Ranks)
	cases := slices.DeleteFunc(allCases(r.Functions, r.Ranks, r.Seed), func(c Case) bool {
		return !slices.ContainsFunc(r.laws, c.bearsOn)
	})
	if len(cases) == 0 {
		return nil, errors.New("--law, --op and --skip-op together leave nothing to check")
	}
	for i, c := range cases {
		if r.Shard.Takes(i) {
			r.planned = append(r.planned, c)
		}
	}
	return r, nil
}

// bearsOn reports whether the case can break a law.
func (c Case) bearsOn(law spec.Law) bool {
	switch law {
	case spec.MPIRankOrder:
		return c.Recording
	case spec.MPIInputKept:
		return !c.Function.oneBuffer() && (!c.InPlace || c.Function.op.Rooted())
	}
	return true
}

func (r *run) test(ctx context.Context, folder string) (err error) {
	if folder, err = filepath.Abs(folder); err != nil {
		return err
	}
	compiler := r.Compiler
	if len(compiler) == 0 {
		compiler = []string{"mpicc"}
	}
	if r.driver, err = compile(ctx, compiler, folder); err != nil {
		return err
	}
	for i, c := range r.planned {
		if r.hangs >= maxHangs || r.aborts >= maxAborts {
			r.stopped = fmt.Errorf("the run gave up after %d calls that did not return", r.hangs+r.aborts)
			break
		}
		if !r.abandoned[c.form()] {
			if err := r.try(ctx, c); err != nil {
				return err
			}
		}
		if r.Progress != nil {
			r.Progress(i+1, len(r.planned))
		}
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
	if against := findings.Against(spec.MPIReturns); timedOut(against) {
		r.hangs++
		for _, other := range formsOf(c.Function, c.Tile) { // a wait is too costly to repeat for each
			r.abandoned[other.form()] = true
		}
	} else if len(against) > 0 {
		r.abandoned[c.form()], r.aborts = true, r.aborts+1
	}
	for _, law := range laws {
		against := findings.Against(law)
		known := slices.ContainsFunc(r.failures, func(f *failure) bool { return f.law == law && f.Function == c.Function })
		if len(against) == 0 || known {
			continue
		}
		f := &failure{c, law, against, r.world, recurs}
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
	f.Case = gen.Shrink(f.Case, smaller, func(candidate Case) bool {
		if stopped {
			return false
		}
		findings, err := r.call(ctx, candidate, r.world, r.limit())
		stopped = err != nil || timedOut(findings)
		if !f.isLike(findings) {
			return false
		}
		f.findings = findings.Against(f.law)
		return true
	})
}

func (f *failure) isLike(findings spec.Findings) bool {
	return slices.ContainsFunc(findings.Against(f.law), func(g spec.Finding) bool { return g.Kind == f.findings[0].Kind })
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
			if f.isLike(findings) {
				f.recurs, f.world = alone, world
			} else if world == r.world {
				f.recurs = inSweep
			}
		}
	}
	_ = r.finish(ctx) // the library is already known to be at fault
	return nil
}
