package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// text lists the results subject by subject. It ends with the verdict, where a terminal leaves the eye.
func (r Report) text(colour bool) string {
	var p page
	for i, result := range r.Results {
		if i == 0 || heading(result) != heading(r.Results[i-1]) {
			if i > 0 {
				p.line("")
			}
			p.wrap("", heading(result))
		}
		p.result(result, colour)
	}
	p.classes(r.Classes)
	p.line("")
	for _, note := range r.Notes {
		p.wrap("note: ", note)
	}
	p.line(paint(r.Verdict, strings.ToUpper(verdictWord(r.Verdict)), colour) + ": " + r.summary())
	return p.String()
}

func heading(result spec.Result) string {
	text := result.Subject
	if result.Bound != "" {
		text += ": " + result.Bound
	}
	if result.Seed != nil {
		text += fmt.Sprint(", seed ", *result.Seed)
	}
	return text
}

func (p *page) result(result spec.Result, colour bool) {
	verdict := paint(result.Verdict, fmt.Sprintf("%-11s", verdictWord(result.Verdict)), colour)
	p.line(fmt.Sprintf("  %s  %-32s %-10s  %s", verdict, words.Printable(string(result.Law)),
		words.Printable(string(result.Evidence)), words.Count(result.Cases, "case")))
	const indent = "      "
	for _, finding := range result.Findings {
		p.wrap(indent+"- ", finding.String())
	}
	if len(result.Findings) == 0 {
		p.wrap(indent, result.Message)
	}
	if result.Replay != "" && result.Follows == "" {
		p.line(indent + "replay: " + words.Printable(result.Replay))
	}
}

func (p *page) classes(counts map[string]int64) {
	if len(counts) == 0 {
		return
	}
	p.line("\nclasses of case")
	for _, class := range slices.Sorted(maps.Keys(counts)) {
		reached := "NEVER REACHED"
		if counts[class] > 0 {
			reached = words.Number(counts[class])
		}
		p.wrap(fmt.Sprintf("  %13s  ", reached), class)
	}
}

func (r Report) summary() string {
	counts := map[spec.Verdict]int{}
	for _, result := range r.Results {
		counts[result.Verdict]++
	}
	var parts []string
	for _, verdict := range []spec.Verdict{spec.Violated, spec.Inconclusive, spec.Holds, spec.Refuted, spec.Skipped} {
		word := string(verdict)
		if verdict == spec.Holds && counts[verdict] != 1 {
			word = "hold"
		}
		if counts[verdict] > 0 {
			parts = append(parts, words.Number(counts[verdict])+" "+word)
		}
	}
	if len(parts) == 0 {
		return "nothing was checked"
	}
	return strings.Join(parts, ", ")
}

func verdictWord(verdict spec.Verdict) string {
	if verdict == spec.Inconclusive {
		return "cannot tell"
	}
	return words.Printable(string(verdict))
}

func paint(verdict spec.Verdict, text string, colour bool) string {
	code := map[spec.Verdict]string{spec.Holds: "32", spec.Violated: "1;31", spec.Inconclusive: "33"}[verdict]
	if !colour || code == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
