package sweep

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Options is how to run sweeps. The zero value runs all of them, whole, on every core.
type Options struct {
	Seed uint64
	Laws spec.Filter
	Jobs int
	// Shard, if its Count is above 0, picks a share of the units.
	Shard Shard
	// Progress, if set, is called after each unit, by one worker at a time.
	Progress func(done, total int)
}

// outcome gathers the tallies of one sweep.
type outcome struct {
	Sweep
	taken, finished int
	cases           int64
	shown           map[spec.Law]spec.Result
}

// Run runs the sweeps that have a chosen law. Once ctx is done it reports what is known.
func Run(ctx context.Context, command string, sweeps []Sweep, options Options) reports.Report {
	outcomes, queue := deal(sweeps, options)
	var workers errgroup.Group
	workers.SetLimit(cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)))
	var mutex sync.Mutex
	classes, done := map[string]int64{}, 0
	for _, work := range queue {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() error {
			var tally Tally
			work.Run(ctx, work.unit, options.Seed, &tally)
			mutex.Lock()
			defer mutex.Unlock()
			work.add(work.unit, tally, ctx.Err() == nil)
			for class, count := range tally.Classes {
				classes[string(class)] += count
			}
			if done++; options.Progress != nil {
				options.Progress(done, len(queue))
			}
			return nil
		})
	}
	_ = workers.Wait() // a unit reports through its tally

	var results []spec.Result
	finished := true
	for _, o := range outcomes {
		finished = finished && o.finished == o.taken
		for _, law := range options.Laws.Among(o.Laws) {
			results = append(results, o.result(law, options.Seed, context.Cause(ctx)))
		}
	}
	report := reports.New(command, options.Seed, results)
	report.Classes = classes
	if options.Shard.Count > 0 {
		report.Shard = &reports.Shard{
			Index: options.Shard.Index, Count: options.Shard.Count, Run: identify(outcomes, options), Finished: finished,
		}
	}
	return report
}

type work struct {
	*outcome
	unit int
}

// deal picks this run's sweeps, and this shard's units of them.
func deal(sweeps []Sweep, options Options) (outcomes []*outcome, queue []work) {
	nth := 0
	for _, sweep := range sweeps {
		if len(options.Laws.Among(sweep.Laws)) == 0 {
			continue
		}
		o := &outcome{Sweep: sweep, shown: map[spec.Law]spec.Result{}}
		outcomes = append(outcomes, o)
		for unit := range sweep.Units {
			if options.Shard.Takes(nth) {
				queue, o.taken = append(queue, work{o, unit}), o.taken+1
			}
			nth++
		}
	}
	return outcomes, queue
}

// identify names a run by all that decides which cases a shard takes.
func identify(outcomes []*outcome, options Options) string {
	var run string
	if build, ok := debug.ReadBuildInfo(); ok {
		run = build.Main.Version
	}
	for _, o := range outcomes {
		run += fmt.Sprintln(options.Laws.Among(o.Laws), o.Subject, o.Bound, o.Units)
	}
	return fmt.Sprintf("%016x", CaseSeed(options.Seed, run, options.Shard.Count))
}

func (o *outcome) add(unit int, tally Tally, finished bool) {
	if o.cases += tally.Cases; finished {
		o.finished++
	}
	for law, result := range tally.Results {
		result.Unit = unit
		kept, ok := o.shown[law]
		if !ok || cmp.Or(severity(result.Verdict)-severity(kept.Verdict), kept.Unit-unit) > 0 {
			o.shown[law] = result
		}
	}
}

func (o *outcome) result(law spec.Law, seed uint64, stopped error) spec.Result {
	result := o.shown[law]
	result.Law, result.Subject, result.Evidence, result.Bound, result.Cases = law, o.Subject, o.Evidence, o.Bound, o.cases
	if o.Evidence == spec.Sampled {
		result.Seed = &seed
	}
	switch {
	case result.Verdict == spec.Violated:
		if law.IsClaim() {
			result.Verdict = spec.Refuted
		}
	case o.taken == 0:
		result.Verdict, result.Message = spec.Skipped, words.InOtherShards
	case o.finished < o.taken:
		result.Verdict, result.Findings = spec.Inconclusive, nil
		result.Message = fmt.Sprintf("%v before every case was checked; none so far fails", stopped)
	case result.Verdict == spec.Inconclusive:
	case law.IsClaim() && o.taken < o.Units:
		result.Verdict, result.Message = spec.Skipped, "its counterexample may be in another shard"
	case law.IsClaim():
		result.Verdict, result.Message = spec.Violated, words.UnrefutedClaim
	default:
		result.Verdict = spec.Holds
	}
	return o.Pictured(result)
}
