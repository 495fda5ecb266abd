package sweep

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Options is how to run a sweep. The zero value runs all of it on every core.
type Options struct {
	Seed uint64
	Laws spec.Filter
	Jobs int
	// Shard, if its Count is above 0, picks a share of the units.
	Shard Shard
	// Progress, if set, is called after each unit, by one worker at a time.
	Progress func(done, total int)
}

// Serially returns the options for a subject that takes one case at a time, such as a process.
func (o Options) Serially() Options {
	o.Jobs = 1
	return o
}

// Work calls do for each of this shard's units among those numbered from 0 up to count. With one job the
// units come in order. It returns why it left some out: the first error of do, or the cause of ctx's end.
func (o Options) Work(ctx context.Context, count int, do func(unit int) error) error {
	total := o.Shard.share(count)
	var mutex sync.Mutex
	done := 0
	return o.deal(ctx, 0, count, func(unit int) error {
		if err := do(unit); err != nil {
			return err
		}
		mutex.Lock()
		defer mutex.Unlock()
		done++
		if o.Progress != nil {
			o.Progress(done, total)
		}
		return nil
	})
}

// WorkOn is [Options.Work] for units from first on, without end. It goes on until ctx ends or do fails.
func (o Options) WorkOn(ctx context.Context, first int, do func(unit int) error) error {
	return o.deal(ctx, first, math.MaxInt, do)
}

func (o Options) deal(ctx context.Context, first, end int, do func(unit int) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	next.Store(int64(first))
	for range min(cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)), end-first) {
		workers.Go(func() error {
			for {
				unit := int(next.Add(1) - 1)
				switch {
				case unit >= end:
					return nil
				case !o.Shard.Takes(unit):
					continue
				case ctx.Err() != nil:
					return context.Cause(ctx)
				}
				if err := do(unit); err != nil {
					return err
				}
			}
		})
	}
	return workers.Wait()
}

// Summary is what a run has to report, apart from its options.
type Summary struct {
	Command string
	Results []spec.Result
	Classes Classes
	Notes   []string
	// Identity is all that decides which cases a shard takes, but for the seed and the count of shards.
	Identity string
	// Finished is false if the run was cut short.
	Finished bool
}

// Report makes the report of a run, which says what shard it is of.
func (o Options) Report(run Summary) reports.Report {
	report := reports.New(run.Command, o.Seed, run.Results)
	report.Classes = run.Classes
	report.Notes = run.Notes
	if o.Shard.Count > 0 {
		report.Shard = &reports.Shard{
			Index: o.Shard.Index, Count: o.Shard.Count, Finished: run.Finished,
			Run: fmt.Sprintf("%016x", CaseSeed(o.Seed, run.Identity, o.Shard.Count)),
		}
	}
	return report
}

// LeftToOtherShards marks the result of a law of which this shard has no case.
func LeftToOtherShards(result *spec.Result) {
	result.Verdict = spec.Skipped
	result.Message = words.InOtherShards
	result.InOtherShards = true
}

// Classes counts the cases of each class that the generators aim for.
type Classes map[string]int64

// Count records the classes of one case. A class that the case is not in is listed all the same, so that
// a report shows the classes that no case reached.
func (c *Classes) Count(classes gen.Classes) {
	for class, in := range classes {
		if in {
			c.Add(string(class), 1)
		} else {
			c.Add(string(class), 0)
		}
	}
}

// Add counts some cases of a class.
func (c *Classes) Add(class string, cases int64) {
	if *c == nil {
		*c = Classes{}
	}
	(*c)[class] += cases
}

// Shrink returns the smallest case that it finds to violate a law in the same way as c does, and that case's
// findings against the law. Against is those of c, and the same way is the kind of the first.
func Shrink[C any](c C, law spec.Law, against spec.Findings, smaller func(C) iter.Seq[C], check func(C) spec.Findings,
) (C, spec.Findings) {
	kind := against[0].Kind
	smallest := gen.Shrink(c, smaller, func(candidate C) bool {
		again := check(candidate).Against(law)
		if !Shows(again, kind) {
			return false
		}
		against = again
		return true
	})
	return smallest, against
}

// Shows reports whether some findings have a violation of a kind.
func Shows(findings spec.Findings, kind spec.Kind) bool {
	return slices.ContainsFunc(findings, func(f spec.Finding) bool { return f.Kind == kind && !f.Unsure })
}
