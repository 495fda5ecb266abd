package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// This file sums up the results that do not fail, so that a report fits a screen.

const (
	// maxHeadings is how many subjects keep their headings, which state the bounds. Past that, each is one line.
	maxHeadings = 5
	// maxSubjectLines is how many subjects get a line each. Past that, each family of laws is one line.
	maxSubjectLines = 30
)

// brief writes the subjects that pass, and then those that fail, whose failures come in full.
func (p *textPage) brief() {
	results := p.report.Results
	failures := failuresInOrder(results)
	// besideFailures has what holds or is skipped of each subject that fails, which must not look like one that passes.
	besideFailures := map[string][]spec.Result{}
	for _, failure := range failures {
		besideFailures[failure.Subject] = nil
	}
	var passing []spec.Result
	for _, result := range slices.Concat(withVerdict(results, spec.Holds), withVerdict(results, spec.Skipped)) {
		if beside, fails := besideFailures[result.Subject]; fails {
			besideFailures[result.Subject] = append(beside, result)
		} else {
			passing = append(passing, result)
		}
	}

	if len(groupBy(passing, heading)) > maxHeadings {
		p.table(passing)
	} else {
		p.underHeadings(passing)
	}
	p.refutations()
	p.unreachedClasses()
	for len(failures) > 0 {
		p.underHeadings(besideFailures[failures[0].Subject])
		delete(besideFailures, failures[0].Subject)
		alike := 1
		for alike < len(failures) && openForOneReason(failures[0], failures[alike]) {
			alike++
		}
		p.together(failures[:alike])
		failures = failures[alike:]
	}
}

// openForOneReason reports whether two laws are left undecided under one heading, with nothing more to say of the second.
func openForOneReason(first, next spec.Result) bool {
	sameReason := next.Message == first.Message || next.Follows == first.Law
	return first.Verdict == spec.Inconclusive && next.Verdict == spec.Inconclusive && sameReason &&
		heading(next) == heading(first) && next.Evidence == first.Evidence
}

// together writes failures that differ only in their law.
func (p *textPage) together(failures []spec.Result) {
	first := failures[0]
	p.head(first)
	p.law(first.Verdict, lawsOf(failures), first.Evidence, casesOf(failures))
	p.details(first)
	if len(failures) > 1 {
		var laws []spec.Law
		for _, failure := range failures {
			laws = append(laws, failure.Law)
		}
		p.wrap(indent, "these are "+words.List(laws, 0))
	}
}

// underHeadings gives each heading a row for each kind of evidence, and for each reason to skip.
func (p *textPage) underHeadings(results []spec.Result) {
	rowOf := func(result spec.Result) string { return fmt.Sprint(result.Verdict, result.Evidence, result.Message) }
	for _, together := range groupBy(results, heading) {
		for _, alike := range groupBy(together, rowOf) {
			p.head(alike[0])
			p.law(alike[0].Verdict, lawsOf(alike), alike[0].Evidence, casesOf(alike))
			p.wrap(indent, alike[0].Message)
			for _, result := range alike {
				p.measures(result)
			}
		}
	}
}

// table gives a line to each subject or, if they are many, to each family of laws.
func (p *textPage) table(results []spec.Result) {
	p.heading = "by subject or family"
	p.gap()
	p.line("Each line has its weakest evidence; --verbose shows every law, with its bound.")
	holding := withVerdict(results, spec.Holds)
	if subjects := groupBy(holding, subjectOf); len(subjects) <= maxSubjectLines {
		for _, together := range subjects {
			laws := words.Count(countLaws(together), "law")
			p.row(spec.Holds, fmt.Sprintf("%-10s  %-7s  %s", weakest(together), laws, together[0].Subject))
		}
	} else {
		for _, together := range groupBy(holding, familyOf) {
			p.law(spec.Holds, lawsOf(together), weakest(together), words.Count(len(groupBy(together, subjectOf)), "subject"))
		}
	}
	if skipped := len(results) - len(holding); skipped > 0 {
		p.row(spec.Skipped, words.Count(skipped, "result"))
	}
}

// refutations counts the refuted claims. In a report that has nothing else they are what was asked for, and come in full.
func (p *textPage) refutations() {
	refuted := withVerdict(p.report.Results, spec.Refuted)
	if len(refuted) == len(p.report.Results) {
		p.results(refuted)
	} else if len(refuted) > 0 {
		p.heading = "known-false claims"
		p.gap()
		p.line(words.Count(len(refuted), "known-false claim") + ", refuted as expected")
	}
}

func (p *textPage) unreachedClasses() {
	unreached := map[string]int64{}
	for class, count := range p.report.Classes {
		if count == 0 {
			unreached[class] = 0
		}
	}
	p.classes(unreached)
}

// failuresInOrder puts the subjects that have a violation first while all fit a screen. Otherwise the violations
// come last, where a terminal leaves the eye.
func failuresInOrder(results []spec.Result) []spec.Result {
	failures := where(results, failed)
	violations := withVerdict(failures, spec.Violated)
	if len(failures) > rowsPerScreen {
		return append(where(failures, func(result spec.Result) bool { return result.Verdict != spec.Violated }), violations...)
	}
	isOfViolated := func(result spec.Result) bool {
		return slices.ContainsFunc(violations, func(violation spec.Result) bool { return violation.Subject == result.Subject })
	}
	return append(where(failures, isOfViolated), slices.DeleteFunc(failures, isOfViolated)...)
}

func withVerdict(results []spec.Result, verdict spec.Verdict) []spec.Result {
	return where(results, func(result spec.Result) bool { return result.Verdict == verdict })
}

// groupBy gathers the results that have one key, in the order in which the keys first come.
func groupBy(results []spec.Result, keyOf func(spec.Result) string) [][]spec.Result {
	var groups [][]spec.Result
	positions := map[string]int{}
	for _, result := range results {
		key := keyOf(result)
		if _, met := positions[key]; !met {
			positions[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[positions[key]] = append(groups[positions[key]], result)
	}
	return groups
}

func subjectOf(result spec.Result) string { return result.Subject }

func familyOf(result spec.Result) string { return result.Law.Family() }

func countLaws(results []spec.Result) int {
	return len(groupBy(results, func(result spec.Result) string { return string(result.Law) }))
}

// lawsOf names one law, and counts several, as in "9 laws of program and data".
func lawsOf(results []spec.Result) string {
	count := countLaws(results)
	if count == 1 {
		return string(results[0].Law)
	}
	var families []string
	for _, family := range groupBy(results, familyOf) {
		families = append(families, familyOf(family[0]))
	}
	if len(families) > 2 {
		return words.Count(count, "law")
	}
	return words.Count(count, "law") + " of " + words.List(families, 0)
}

// weakest is the evidence that all the results have at least.
func weakest(results []spec.Result) spec.Evidence {
	strength := []spec.Evidence{spec.Observed, spec.Sampled, spec.Exhaustive, spec.Proved}
	return slices.MinFunc(results, func(a, b spec.Result) int {
		return cmp.Compare(slices.Index(strength, a.Evidence), slices.Index(strength, b.Evidence))
	}).Evidence
}

// casesOf is how many cases each of the results has, as a range if they differ.
func casesOf(results []spec.Result) string {
	byCases := func(a, b spec.Result) int { return cmp.Compare(a.Cases, b.Cases) }
	fewest := slices.MinFunc(results, byCases).Cases
	most := slices.MaxFunc(results, byCases).Cases
	if fewest == most {
		return words.Count(most, "case")
	}
	return words.Number(fewest) + " to " + words.Count(most, "case")
}
