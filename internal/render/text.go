package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	// rowsPerScreen is how many results and classes a report may have before its failures are moved to its end.
	rowsPerScreen = 24
	// indent starts the lines below a result's row.
	indent = "      "
)

// TextStyle is how a terminal shows a report.
type TextStyle struct {
	Colour bool
	// Verbose gives every result a row. Otherwise those that do not fail are summed up.
	Verbose bool
}

// Text lists the results subject by subject. It ends with the verdict, where a terminal leaves the eye.
func (r Report) Text(style TextStyle) string {
	if r.Command == "check" || r.Command == "conform" {
		r.Results = withoutProgramRuns(r.Results)
	}
	p := textPage{report: r, colour: style.Colour}
	for _, headline := range r.headlines() {
		p.line(headline)
	}
	if style.Verbose {
		p.everything()
	} else {
		p.brief()
	}
	p.gap()
	for _, note := range r.Notes {
		p.wrap("note: ", note)
	}
	p.painted(r.Verdict, "", strings.ToUpper(verdictWord(r.Verdict)), ": "+r.summary())
	return p.String()
}

// withoutProgramRuns leaves a program's run to the picture, and the reply that holds the program to the other formats.
// Its findings already name the steps at fault.
func withoutProgramRuns(results []spec.Result) []spec.Result {
	results = slices.Clone(results)
	for i, result := range results {
		if family := result.Law.Family(); family == "program" || family == "data" {
			results[i].Figure = nil
			results[i].Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(f spec.Finding) bool { return f.Kind == "reply" })
		}
	}
	return results
}

func where(results []spec.Result, keep func(spec.Result) bool) []spec.Result {
	return slices.DeleteFunc(slices.Clone(results), func(result spec.Result) bool { return !keep(result) })
}

// A textPage says once what neighbouring results have in common: the heading, a story, the measures.
type textPage struct {
	page
	report Report
	colour bool

	// heading is the one that the last row stands under, and told is the last story below it.
	heading string
	told    []storyRow
	// measured is the last measures of the last subject.
	subject, measured string
}

func (p *textPage) everything() {
	results := p.report.Results
	if len(results)+len(p.report.Classes) <= rowsPerScreen {
		p.results(results)
		p.classes(p.report.Classes)
		return
	}
	p.results(slices.DeleteFunc(slices.Clone(results), failed))
	p.classes(p.report.Classes)
	p.results(failuresInOrder(results))
}

func (p *textPage) results(results []spec.Result) {
	for _, result := range results {
		p.head(result)
		p.law(result.Verdict, string(result.Law), result.Evidence, words.Count(result.Cases, "case"))
		p.details(result)
	}
}

func (p *textPage) head(result spec.Result) {
	if heading(result) == p.heading {
		return
	}
	if result.Subject != p.subject {
		p.subject, p.measured = result.Subject, ""
	}
	p.heading, p.told = heading(result), nil
	p.gap()
	p.wrap("", p.heading)
}

func (p *textPage) details(result spec.Result) {
	p.wrap(indent, theorems(result))
	for _, finding := range result.Findings {
		p.wrap(indent+"- ", finding.String())
	}
	if len(result.Findings) == 0 {
		p.wrap(indent, result.Message)
	}
	if rows := story(result.Figure); len(rows) > 0 && !slices.Equal(rows, p.told) {
		for _, row := range rows {
			p.wrap(indent+row.number, row.text)
		}
		p.told = rows
	}
	p.measures(result)
	if result.Replay != "" && result.Follows == "" {
		p.command(indent+"replay: ", result.Replay)
	}
	if result.Reproducer != nil {
		p.wrap(indent+"program: ", result.Reproducer.Name)
	}
}

func (p *textPage) measures(result spec.Result) {
	if text := measures(result); text != "" && text != p.measured {
		p.wrap(indent, text)
		p.measured = text
	}
}

func (p *textPage) classes(counts map[string]int64) {
	if len(counts) == 0 {
		return
	}
	p.heading = "classes of case"
	p.gap()
	p.line(p.heading)
	for _, class := range slices.Sorted(maps.Keys(counts)) {
		reached := "NEVER REACHED"
		if counts[class] > 0 {
			reached = words.Number(counts[class])
		}
		p.wrap(fmt.Sprintf("  %13s  ", reached), class)
	}
}

// law writes the row of a law, or of several that are summed up.
func (p *textPage) law(verdict spec.Verdict, name string, evidence spec.Evidence, amount string) {
	p.row(verdict, fmt.Sprintf("%-32s %-10s  %s", name, evidence, amount))
}

func (p *textPage) row(verdict spec.Verdict, text string) {
	p.painted(verdict, "  ", fmt.Sprintf("%-11s", verdictWord(verdict)), "  "+text)
}

// painted writes a line in which one word has the colour of a verdict.
func (p *textPage) painted(verdict spec.Verdict, before, word, after string) {
	var plain page
	plain.wrap(before, word+after)
	text := plain.String()
	code := map[spec.Verdict]string{spec.Holds: "32", spec.Violated: "1;31", spec.Inconclusive: "33"}[verdict]
	if p.colour && code != "" {
		text = strings.Replace(text, word, "\x1b["+code+"m"+word+"\x1b[0m", 1)
	}
	p.WriteString(text)
}
