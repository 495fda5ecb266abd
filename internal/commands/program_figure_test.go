package commands

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// chainFigure checks a broadcast down a chain whose last rank has the given steps, and tells a law's figure.
func chainFigure(t *testing.T, ranks int, last string, law spec.Law) (rows []string) {
	t.Helper()
	text := fmt.Sprintf(`{"format":"tilecheck-program/1","op":"broadcast","ranks":%d,"root":0,"programs":[`, ranks)
	for rank := range ranks - 1 {
		first := fmt.Sprintf(`{"do":"receive","from":%d,"dst":"output[0]"}`, rank-1)
		if rank == 0 {
			first = `{"do":"copy","src":"input[0]","dst":"output[0]"}`
		}
		text += fmt.Sprintf(`{"rank":%d,"steps":[%s,{"do":"send","to":%d,"src":"output[0]"}]},`, rank, first, rank+1)
	}
	text += fmt.Sprintf(`{"rank":%d,%s}]}`, ranks-1, last)
	results := testkit.Must(Checker{Stdin: strings.NewReader(text)}.Check(t.Context(), []string{"-"})).Results
	result := results[slices.IndexFunc(results, func(r spec.Result) bool { return r.Law == law })]
	if result.Figure == nil {
		t.Fatalf("no figure in %+v", result)
	}
	for _, moment := range result.Figure.Sequence {
		row := strings.ReplaceAll(moment.Label, " (line 1)", "")
		if moment.To != nil {
			row += fmt.Sprint(" >", *moment.To)
		}
		if moment.Fault {
			row = "! " + row
		}
		rows = append(rows, row)
	}
	return rows
}

func TestASmallProgramIsDrawnWhole(t *testing.T) {
	got := chainFigure(t, 2, `"steps":[{"do":"receive","from":0,"dst":"output[0]","count":0}]`, spec.ProgramSizes)
	want := []string{
		"rank 0 step 0 copies input 0 to output 0",
		"! rank 0 step 1 sends output 0 to rank 1 >1",
		"! rank 1 step 0 receives from rank 0 into 0 chunks at output 0",
		"! rank 1 step 0 expects 0 chunks, but rank 0 step 1 sends 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// drawnSteps is how much of a run a figure holds.
const drawnSteps = 40

func TestALargeProgramIsDrawnUpToItsFault(t *testing.T) {
	const receive, wipe = `{"do":"receive","from":98,"dst":"output[0]"}`, `{"do":"clear","dst":"output[0]"}`
	for law, last := range map[spec.Law]string{
		spec.DataResult:  `"steps":[` + receive + "," + wipe + "]",
		spec.ProgramRace: `"threads":[[` + receive + "],[" + wipe + "]]",
	} {
		got := chainFigure(t, 100, last, law)
		if len(got) != drawnSteps+1 || !slices.Contains(got, "rank 98 step 1 sends output 0 to rank 99 >99") ||
			!strings.HasPrefix(got[drawnSteps-1], "! rank 99 ") {
			t.Errorf("%s: got %q", law, got)
		}
	}
}
