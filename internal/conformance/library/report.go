package library

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// report has a result for each law, or, where a law fails, for each function that breaks it.
func (r *run) report() reports.Report {
	var results []spec.Result
	for _, law := range r.laws {
		before := len(results)
		for _, f := range r.failures {
			if f.law == law {
				results = append(results, r.failed(f))
			}
		}
		if len(results) == before {
			results = append(results, r.unbroken(law))
		}
	}
	summary := sweep.Summary{
		Command: "conform", Results: results, Notes: r.notes, Finished: r.stopped == nil,
		Identity: fmt.Sprint(r.about.Flags, r.about.Command, r.Ranks, r.Functions, r.laws),
	}
	for _, f := range r.failures {
		if r.about.Recognise == nil || !r.Laws.Picks(f.law) {
			continue
		}
		if note := r.about.Recognise(r.name, f.law, f.Case); note != "" {
			summary.Notes = append(summary.Notes, note)
		}
	}
	if r.Case == nil {
		summary.Classes = r.classes()
	}
	return r.Report(summary)
}

// classes counts the finished cases, in the classes that some planned case has.
func (r *run) classes() sweep.Classes {
	var planned, finished sweep.Classes
	for _, c := range r.planned {
		planned.Count(c.classes())
	}
	for _, c := range r.finished {
		finished.Count(c.classes())
	}
	var counts sweep.Classes
	for class, cases := range planned {
		if cases > 0 {
			counts.Add(class, finished[class])
		}
	}
	return counts
}

func (r *run) result(law spec.Law) spec.Result {
	result := spec.Result{Law: law, Subject: cmp.Or(r.name, r.about.Command[0]), Evidence: spec.Observed}
	if r.Case == nil {
		functions := words.Count(len(r.Functions), "function")
		result.Evidence, result.Seed = spec.Sampled, &r.Seed
		result.Bound = fmt.Sprintf("%s, communicators of size %s", functions, rankCounts(r.Ranks))
	}
	return result
}

func count(cases []Case, keep func(Case) bool) (n int64) {
	for _, c := range cases {
		if keep(c) {
			n++
		}
	}
	return n
}

func (r *run) unbroken(law spec.Law) spec.Result {
	result := r.result(law)
	bears := func(c Case) bool { return r.canBreak(c, law) }
	result.Cases = count(r.finished, bears)
	var silent []Function // those with a call that never showed its buffers
	for _, f := range r.about.Functions {
		if slices.ContainsFunc(r.planned, func(c Case) bool { return c.Function == f && r.abandoned[c.form()] && bears(c) }) {
			silent = append(silent, f)
		}
	}
	switch planned := count(r.planned, bears); {
	case planned == 0:
		result.Verdict, result.Message = spec.Skipped, "it applies to none of the chosen calls"
	case result.Cases < planned && r.stopped != nil:
		result.Verdict = spec.Inconclusive
		result.Message = fmt.Sprintf("not every case was checked, and none so far fails: %v", r.stopped)
	case len(silent) > 0:
		result.Verdict = spec.Inconclusive
		result.Message = fmt.Sprintf("not every case was checked, since %s did not return; none so far fails",
			words.List(silent, 0))
	default:
		result.Verdict = spec.Holds
	}
	return result
}

func (r *run) failed(f *failure) spec.Result {
	base := r.result(f.law)
	base.Cases = count(r.finished, func(c Case) bool { return c.Function == f.Function && r.canBreak(c, f.law) })
	base.Counterexample, base.Replay = f.json(), r.replay(f)
	findings := slices.Clone(f.findings)
	findings[0].Message = fmt.Sprintf("%v: %s", f.Case, findings[0].Message)
	if f.recurs == inSweep && !findings[0].Unsure {
		findings[0].Message += " (the call alone does not fail, so the replay is the whole sweep)"
	}
	return findings.Results([]spec.Law{f.law}, base)[0]
}

func (r *run) replay(f *failure) string {
	args := append([]string{"tilecheck", "conform"}, r.about.Flags...)
	if r.Timeout > 0 {
		args = append(args, "--timeout", r.Timeout.String())
	}
	if f.recurs == inSweep {
		args = append(args, r.sweepFlags()...)
	} else {
		if f.world > f.worldSize() {
			args = append(args, "--ranks", strconv.Itoa(f.world))
		}
		args = append(args, r.about.CaseFlag, string(f.json()))
	}
	return words.Command(slices.Concat(args, []string{"--"}, r.about.Command)...)
}

func (r *run) sweepFlags() []string {
	flags := []string{"--ranks", rankCounts(r.Ranks), "--seed", fmt.Sprint(r.Seed)}
	if len(r.Functions) < len(r.about.Functions) {
		for _, f := range r.Functions {
			flags = append(flags, "--op", f.String())
		}
	}
	if len(r.laws) < len(r.about.Laws.all()) {
		for _, law := range r.laws {
			flags = append(flags, "--law", string(law))
		}
	}
	if r.Shard.Count > 0 {
		flags = append(flags, "--shard", fmt.Sprint(r.Shard.Index, "/", r.Shard.Count))
	}
	return flags
}

func rankCounts(counts []int) string {
	var set model.RankSet
	for _, n := range counts {
		set.Add(model.Rank(n))
	}
	return set.String()
}
