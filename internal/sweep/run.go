package sweep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// outcome gathers the tallies of one sweep.
type outcome struct {
	Sweep
	// taken counts this shard's units of the sweep, and finished those of them that ran to their end.
	taken, finished int
	cases           int64
	// shown holds, for each law that has anything to say, the result of the unit that is reported.
	shown map[spec.Law]spec.Result
}

// unitOf is a unit of a run: its sweep, and its number there.
type unitOf struct {
	*outcome
	unit int
}

// Run runs the sweeps that have a chosen law. Once ctx is done it reports what is known.
func Run(ctx context.Context, command string, sweeps []Sweep, options Options) reports.Report {
	outcomes, units := listUnits(sweeps, options)
	summary := Summary{Command: command, Identity: identify(outcomes, options.Laws), Finished: true}
	var mutex sync.Mutex
	_ = options.Work(ctx, len(units), func(nth int) error { // each outcome counts the units that it finished
		work := units[nth]
		var tally Tally
		work.Run(ctx, work.unit, options.Seed, &tally)
		mutex.Lock()
		defer mutex.Unlock()
		work.add(work.unit, tally, ctx.Err() == nil)
		for class, cases := range tally.Classes {
			summary.Classes.Add(class, cases)
		}
		return nil
	})
	for _, o := range outcomes {
		summary.Finished = summary.Finished && o.finished == o.taken
		for _, law := range options.Laws.Among(o.laws()) {
			summary.Results = append(summary.Results, o.result(law, options.Seed, context.Cause(ctx)))
		}
	}
	return options.Report(summary)
}

// listUnits picks the sweeps that have a chosen law, and numbers their units one after another.
func listUnits(sweeps []Sweep, options Options) (outcomes []*outcome, units []unitOf) {
	for _, sweep := range sweeps {
		if len(options.Laws.Among(sweep.Laws)) == 0 {
			continue
		}
		o := &outcome{Sweep: sweep, shown: map[spec.Law]spec.Result{}}
		outcomes = append(outcomes, o)
		for unit := range sweep.Units {
			if options.Shard.Takes(len(units)) {
				o.taken++
			}
			units = append(units, unitOf{o, unit})
		}
	}
	return outcomes, units
}

func identify(outcomes []*outcome, laws spec.Filter) string {
	var identity string
	if build, ok := debug.ReadBuildInfo(); ok {
		identity = build.Main.Version
	}
	for _, o := range outcomes {
		identity += fmt.Sprintln(laws.Among(o.Laws), o.Subject, o.Bound, o.Units)
	}
	return identity
}

// add keeps the most severe result of each law, and of equals the one from the lowest unit.
func (o *outcome) add(unit int, tally Tally, finished bool) {
	o.cases += tally.Cases
	if finished {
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

// laws is the sweep's own laws, and then any other that one of its cases broke.
func (o *outcome) laws() []spec.Law {
	laws := slices.Clone(o.Laws)
	for _, law := range slices.Sorted(maps.Keys(o.shown)) {
		if !slices.Contains(laws, law) {
			laws = append(laws, law)
		}
	}
	return laws
}

func (o *outcome) result(law spec.Law, seed uint64, stopped error) spec.Result {
	result := o.shown[law]
	result.Law = law
	result.Subject = o.Subject
	result.Evidence = o.Evidence
	result.Bound = o.Bound
	result.Cases = o.cases
	if o.Evidence == spec.Sampled {
		result.Seed = &seed
	}
	switch {
	case result.Verdict == spec.Violated:
		if law.IsClaim() {
			result.Verdict = spec.Refuted
		}
	case o.taken == 0 && o.Units > 0:
		LeftToOtherShards(&result)
	case o.finished < o.taken:
		result.Verdict, result.Findings = spec.Inconclusive, nil
		result.Message = fmt.Sprintf("%v before every case was checked; none so far fails", stopped)
	case result.Verdict == spec.Inconclusive:
	case o.cases == 0 && o.taken == o.Units:
		result.Verdict, result.Message = spec.Inconclusive, "no case was checked"
	case law.IsClaim() && o.taken < o.Units:
		result.Verdict, result.Message = spec.Skipped, "its counterexample may be in another shard"
	case law.IsClaim():
		result.Verdict, result.Message = spec.Violated, words.UnrefutedClaim
	default:
		result.Verdict = spec.Holds
	}
	if o.Qualify != nil {
		o.Qualify(&result)
	}
	return o.Pictured(result)
}
