package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// This file has the wording that the formats share. Each format makes it printable and escapes it.

// verdictsByGravity lists the verdicts, the one that matters most first.
var verdictsByGravity = []spec.Verdict{spec.Violated, spec.Inconclusive, spec.Holds, spec.Refuted, spec.Skipped}

// failed reports whether a result keeps the report from passing.
func failed(result spec.Result) bool {
	return result.Verdict != spec.Holds && result.Verdict != spec.Refuted && result.Verdict != spec.Skipped
}

func (r Report) title() string { return strings.TrimSpace("tilecheck " + r.Command) }

func (r Report) verdictCounts() map[spec.Verdict]int {
	counts := map[spec.Verdict]int{}
	for _, result := range r.Results {
		counts[result.Verdict]++
	}
	return counts
}

func (r Report) summary() string {
	counts := r.verdictCounts()
	var parts []string
	for _, verdict := range verdictsByGravity {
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

// heading names a result's subject, and how far the evidence goes.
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

// evidence is the kind of evidence, the cases and the bound.
func evidence(result spec.Result) string {
	parts := []string{string(result.Evidence), words.Count(result.Cases, "case"), result.Bound}
	if result.Seed != nil {
		parts = append(parts, fmt.Sprint("seed ", *result.Seed))
	}
	parts = append(parts, theorems(result))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// theorems says what a proved law rests on.
func theorems(result spec.Result) string {
	if len(result.Theorems) == 0 {
		return ""
	}
	return "by " + words.List(result.Theorems, 0)
}

// causes is a result's findings, or else its message.
func causes(result spec.Result) []string {
	var lines []string
	for _, finding := range result.Findings {
		lines = append(lines, finding.String())
	}
	if len(lines) == 0 && result.Message != "" {
		return []string{result.Message}
	}
	return lines
}

// measures is the numbers that a result carries beside its verdict.
func measures(result spec.Result) string {
	var parts []string
	add := func(format string, n *int) {
		if n != nil {
			parts = append(parts, fmt.Sprintf(format, words.Number(*n)))
		}
	}
	if result.States != nil {
		parts = append(parts, words.Count(*result.States, "state"))
	}
	if result.Members != nil {
		parts = append(parts, words.Count(*result.Members, "member"))
	}
	add("depth %s", result.Depth)
	add("fan-out %s", result.FanOut)
	switch {
	case result.WorstFanOut == nil:
	case result.WorstDown == nil:
		add("fan-out at most %s with ranks down", result.WorstFanOut)
	case *result.WorstDown == "":
		add("worst fan-out %s", result.WorstFanOut)
	default:
		parts = append(parts,
			fmt.Sprintf("worst fan-out %s (down: %s)", words.Number(*result.WorstFanOut), *result.WorstDown))
	}
	add("least buffer %s", result.LeastBuffer)
	return strings.Join(parts, ", ")
}

// maxCounterexampleChars is where a format for people cuts a counterexample. The JSON has it whole.
const maxCounterexampleChars = 4000

func counterexample(result spec.Result) string {
	var line bytes.Buffer
	if json.Compact(&line, result.Counterexample) != nil {
		return ""
	}
	return words.Clip(line.String(), maxCounterexampleChars)
}

// maxStoryRows is how much of a sequence is told in words.
const maxStoryRows = 40

type storyRow struct{ number, text string }

// story tells a figure's sequence, a moment to a row.
func story(figure *spec.Figure) []storyRow {
	if figure == nil {
		return nil
	}
	var rows []storyRow
	moments, before := aroundFault(figure.Sequence, maxStoryRows)
	if before > 0 {
		rows = append(rows, storyRow{"", "(after " + words.Count(before, "earlier step") + ")"})
	}
	for i, moment := range moments {
		mark := ' '
		if moment.Fault {
			mark = '!'
		}
		rows = append(rows, storyRow{fmt.Sprintf("%c%3d. ", mark, before+i+1), tell(moment)})
	}
	if after := len(figure.Sequence) - before - len(moments); after > 0 {
		rows = append(rows, storyRow{"", "(and " + words.Count(after, "later step") + ")"})
	}
	return rows
}

func tell(moment spec.Moment) string {
	switch {
	case moment.Caller != "", strings.HasPrefix(moment.Label, fmt.Sprintf("rank %d ", moment.Rank)):
		return moment.Label
	case moment.To != nil:
		return fmt.Sprintf("rank %d → %d: %s", moment.Rank, *moment.To, moment.Label)
	}
	return fmt.Sprintf("rank %d: %s", moment.Rank, moment.Label)
}

// aroundFault returns at most limit moments that lead up to the last fault, and how many come before them.
func aroundFault(sequence []spec.Moment, limit int) (moments []spec.Moment, before int) {
	end := len(sequence)
	for i, moment := range sequence {
		if moment.Fault {
			end = min(len(sequence), max(i+1+limit/8, limit))
		}
	}
	before = max(end-limit, 0)
	return sequence[before:end], before
}
