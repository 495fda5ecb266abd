package library

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// report has a result for each law, or, where a law fails, for each class of fault that breaks it.
func (r *run) report() reports.Report {
	var results []spec.Result
	notes := slices.Concat(r.notes, r.refusalNotes(), r.surpriseNotes())
	for _, law := range r.laws {
		faults := r.faultsOf(law)
		for _, alike := range faults {
			results = append(results, r.failed(alike))
			if r.about.Recognise == nil {
				continue
			}
			if note := r.about.Recognise(r.library.Name, law, alike[0].Case); note != "" && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
		if len(faults) == 0 {
			results = append(results, r.unbroken(law))
		}
	}
	if len(r.excused) > 0 {
		notes = append(notes, fmt.Sprintf("left out %s like known failures that do not return", words.Count(len(r.excused), "case")))
	}
	summary := sweep.Summary{
		Command: "conform", Results: append(results, r.knownResults()...), Notes: notes, Finished: r.stopped == nil,
		Identity: fmt.Sprint(r.about.Flags, r.about.Command, r.Ranks, r.Functions, r.Views, r.laws),
	}
	if r.Case == nil {
		summary.Classes = r.classes()
	}
	return r.Report(summary)
}

// faultsOf groups the new failures of a law. Those that need the same type and operator, and nothing else,
// are one fault in the operator's code, whichever function they show in.
func (r *run) faultsOf(law spec.Law) (faults [][]*failure) {
	for _, f := range r.failures {
		if f.law != law || f.known {
			continue
		}
		i := slices.IndexFunc(faults, func(alike []*failure) bool {
			return f.Operator != Sum && slices.Equal(alike[0].features(), f.features())
		})
		if i < 0 {
			faults = append(faults, []*failure{f})
		} else {
			faults[i] = append(faults[i], f)
		}
	}
	return faults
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
	if refused := len(r.refusals.cases); refused > 0 {
		counts.Add("refused by the library", int64(refused))
	}
	return counts
}

func (r *run) result(law spec.Law) spec.Result {
	result := spec.Result{Law: law, Subject: cmp.Or(r.library.Name, r.about.Command[0]), Evidence: spec.Observed}
	if r.Case == nil {
		functions := words.Count(len(without(r.Functions, r.library.Lacks)), "function")
		result.Evidence, result.Seed = spec.Sampled, &r.Seed
		result.Bound = fmt.Sprintf("%s, communicators of size %s", functions, rankCounts(r.Ranks))
		if len(r.Views) < len(r.about.Views) {
			result.Bound += ", only views that are " + words.List(r.Views, 0)
		}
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

// unbroken is the result of a law against which nothing new was found.
func (r *run) unbroken(law spec.Law) spec.Result {
	result := r.result(law)
	bears := func(c Case) bool { return r.canBreak(c, law) }
	result.Cases = count(r.finished, bears)
	silent := r.silent(bears)
	planned := count(r.planned, bears)
	result.Verdict = spec.Inconclusive
	switch {
	case r.stopped != nil && (result.Cases < planned || r.cases == nil):
		result.Message = fmt.Sprintf("not every case was checked, and none so far fails: %v", r.stopped)
	case planned == 0 && count(r.cases, bears) > 0:
		sweep.LeftToOtherShards(&result)
	case planned == 0:
		result.Verdict, result.Message = spec.Skipped, "it applies to none of the chosen calls"
	case len(silent) > 0:
		result.Message = fmt.Sprintf("not every case was checked, since %s did not return; none so far fails",
			words.List(silent, 0))
	case result.Cases == 0 && count(r.refusals.cases, bears) > 0:
		result.Message = "the library refused every call that it applies to"
	case result.Cases == 0:
		result.Message = "every call that it applies to is a known failure"
	default:
		result.Verdict = spec.Holds
	}
	return result
}

// silent lists the functions with a call that never showed its buffers, among those that a law bears on.
func (r *run) silent(bears func(Case) bool) (silent []Function) {
	unseen := slices.Clone(r.abandoned)
	for _, f := range r.failures {
		if f.law == r.about.Laws.Returns && !f.known && f.findings.Verdict() == spec.Violated {
			unseen = append(unseen, f.Case)
		}
	}
	for _, c := range unseen {
		if bears(c) && !slices.Contains(silent, c.Function) {
			silent = append(silent, c.Function)
		}
	}
	return silent
}

// failed shows the first of some failures that are one fault.
func (r *run) failed(alike []*failure) spec.Result {
	f := alike[0]
	base := r.result(f.law)
	base.Cases = count(r.finished, func(c Case) bool { return c.Function == f.Function && r.canBreak(c, f.law) })
	base.Counterexample, base.Replay = f.json(), r.replay(f)
	findings := slices.Clone(f.findings)
	first := &findings[0]
	first.Message = fmt.Sprintf("%v: %s", f.Case, first.Message)
	if f.law == r.about.Laws.Returns && f.Then != nil && !f.Overlaps && r.Case == nil {
		first.Message += fmt.Sprintf(" (the later call returns when it is made alone, so the cause is the earlier %v)", f.Function)
	}
	switch {
	case first.Unsure:
	case f.recurs == inSweep:
		first.Message += " (the call alone does not fail, so the replay is the whole sweep)"
	default:
		base.Reproducer = new(r.about.Reproduce(f.Case, f.world, first.Message))
	}
	if f.Repeats > 0 {
		first.Message += " (it may be a race, so the replay repeats the call)"
	}
	var others []Function
	for _, other := range alike[1:] {
		others = append(others, other.Function)
	}
	if len(others) > 0 {
		first.Message += fmt.Sprintf(" (likewise %s)", words.List(others, 0))
	}
	return findings.Results([]spec.Law{f.law}, base)[0]
}
