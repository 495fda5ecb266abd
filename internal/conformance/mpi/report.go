package mpi

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
	report := reports.New("conform", r.Seed, results)
	report.Notes = r.notes
	for _, f := range r.failures {
		if note := knownFaultNote(r.name, f.law, f.Case); note != "" && r.Laws.Picks(f.law) {
			report.Notes = append(report.Notes, note)
		}
	}
	if r.Case == nil {
		report.Classes = r.classes()
	}
	if r.Shard.Count > 0 {
		identity := fmt.Sprint(r.Launcher, r.Compiler, r.Ranks, r.Functions, r.laws)
		report.Shard = &reports.Shard{Index: r.Shard.Index, Count: r.Shard.Count, Finished: r.stopped == nil,
			Run: fmt.Sprintf("%016x", sweep.CaseSeed(r.Seed, identity, r.Shard.Count))}
	}
	return report
}

// classes leaves out those that the chosen functions and ranks do not have.
func (r *run) classes() map[string]int64 {
	counts := map[string]int64{}
	for weight, cases := range [][]Case{r.planned, r.finished} {
		for _, c := range cases {
			for class, in := range c.classes() {
				if in {
					counts[class] += int64(weight)
				}
			}
		}
	}
	return counts
}

func (r *run) result(law spec.Law) spec.Result {
	result := spec.Result{Law: law, Subject: cmp.Or(r.name, r.Launcher[0]), Evidence: spec.Observed}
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
	bears := func(c Case) bool { return c.bearsOn(law) }
	result.Cases = count(r.finished, bears)
	var silent []Function // those with a call that never showed its buffers
	for _, f := range allFunctions() {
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
	base.Cases = count(r.finished, func(c Case) bool { return c.Function == f.Function && c.bearsOn(f.law) })
	base.Counterexample, base.Replay = f.json(), r.replay(f)
	findings := slices.Clone(f.findings)
	findings[0].Message = fmt.Sprintf("%v: %s", f.Case, findings[0].Message)
	if f.recurs == inSweep && !findings[0].Unsure {
		findings[0].Message += " (the call alone does not fail, so the replay is the whole sweep)"
	}
	return findings.Results([]spec.Law{f.law}, base)[0]
}

func (r *run) replay(f *failure) string {
	args := []string{"tilecheck", "conform", "--mpi"}
	if len(r.Compiler) > 0 {
		args = append(args, "--mpicc", strings.Join(r.Compiler, " "))
	}
	if r.Timeout > 0 {
		args = append(args, "--timeout", r.Timeout.String())
	}
	if f.recurs == inSweep {
		args = append(args, r.sweepFlags()...)
	} else {
		if f.world > f.worldSize() {
			args = append(args, "--ranks", strconv.Itoa(f.world))
		}
		args = append(args, "--mpi-case", string(f.json()))
	}
	return words.Command(slices.Concat(args, []string{"--"}, r.Launcher)...)
}

func (r *run) sweepFlags() []string {
	flags := []string{"--ranks", rankCounts(r.Ranks), "--seed", fmt.Sprint(r.Seed)}
	if len(r.Functions) < len(allFunctions()) {
		for _, f := range r.Functions {
			flags = append(flags, "--op", f.String())
		}
	}
	if len(r.laws) < len(laws) {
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
