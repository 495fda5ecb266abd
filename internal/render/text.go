package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// rowsPerScreen is how many results and classes a report may have before its failures are moved to its end.
const rowsPerScreen = 24

// Text lists the results subject by subject. It ends with the verdict, where a terminal leaves the eye.
func (r Report) Text(colour bool) string {
	var p page
	for _, headline := range r.headlines() {
		p.line(headline)
	}
	if r.Command == "check" {
		r.Results = withoutProgramRuns(r.Results)
	}
	first, last := r.Results, []spec.Result(nil)
	if len(r.Results)+len(r.Classes) > rowsPerScreen {
		first = slices.DeleteFunc(slices.Clone(r.Results), failed)
		last = slices.Concat(
			where(r.Results, func(result spec.Result) bool { return failed(result) && result.Verdict != spec.Violated }),
			where(r.Results, func(result spec.Result) bool { return result.Verdict == spec.Violated }))
	}
	p.results(first, colour)
	p.classes(r.Classes)
	p.results(last, colour)
	p.gap()
	for _, note := range r.Notes {
		p.wrap("note: ", note)
	}
	p.painted(r.Verdict, strings.ToUpper(verdictWord(r.Verdict)), colour, "", ": "+r.summary())
	return p.String()
}

// withoutProgramRuns leaves a program's run to the picture: its findings already name the steps at fault.
func withoutProgramRuns(results []spec.Result) []spec.Result {
	results = slices.Clone(results)
	for i, result := range results {
		if family := result.Law.Family(); family == "program" || family == "data" {
			results[i].Figure = nil
		}
	}
	return results
}

func where(results []spec.Result, keep func(spec.Result) bool) []spec.Result {
	return slices.DeleteFunc(slices.Clone(results), func(result spec.Result) bool { return !keep(result) })
}

// results says once what neighbouring results have in common: the subject, a story, the measures.
func (p *page) results(results []spec.Result, colour bool) {
	const indent = "      "
	var told []storyRow
	var measured string
	for i, result := range results {
		if i == 0 || heading(result) != heading(results[i-1]) {
			p.gap()
			p.wrap("", heading(result))
			told, measured = nil, ""
		}
		p.painted(result.Verdict, fmt.Sprintf("%-11s", verdictWord(result.Verdict)), colour, "  ",
			fmt.Sprintf("  %-32s %-10s  %s", result.Law, result.Evidence, words.Count(result.Cases, "case")))
		p.wrap(indent, theorems(result))
		for _, finding := range result.Findings {
			p.wrap(indent+"- ", finding.String())
		}
		if len(result.Findings) == 0 {
			p.wrap(indent, result.Message)
		}
		if rows := story(result.Figure); len(rows) > 0 && !slices.Equal(rows, told) {
			for _, row := range rows {
				p.wrap(indent+row.number, row.text)
			}
			told = rows
		}
		if text := measures(result); text != "" && text != measured {
			p.wrap(indent, text)
			measured = text
		}
		if result.Replay != "" && result.Follows == "" {
			p.command(indent+"replay: ", result.Replay)
		}
		if result.Reproducer != nil {
			p.wrap(indent+"program: ", result.Reproducer.Name)
		}
	}
}

func (p *page) classes(counts map[string]int64) {
	if len(counts) == 0 {
		return
	}
	p.gap()
	p.line("classes of case")
	for _, class := range slices.Sorted(maps.Keys(counts)) {
		reached := "NEVER REACHED"
		if counts[class] > 0 {
			reached = words.Number(counts[class])
		}
		p.wrap(fmt.Sprintf("  %13s  ", reached), class)
	}
}

// painted writes a line in which one word has the colour of a verdict.
func (p *page) painted(verdict spec.Verdict, word string, colour bool, before, after string) {
	var plain page
	plain.wrap(before, word+after)
	text := plain.String()
	code := map[spec.Verdict]string{spec.Holds: "32", spec.Violated: "1;31", spec.Inconclusive: "33"}[verdict]
	if colour && code != "" {
		text = strings.Replace(text, word, "\x1b["+code+"m"+word+"\x1b[0m", 1)
	}
	p.WriteString(text)
}
