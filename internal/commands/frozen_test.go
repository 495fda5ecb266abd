package commands

import (
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestTheFrozenOneSidedProgramsHold(t *testing.T) {
	for _, name := range []string{"program-1-one-sided.json", "program-1-packets.json"} {
		if got := said(Checker{}.Check(t.Context(), []string{testkit.Path("testdata", "frozen", name)})); got != "holds:" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestTheFrozenReportOfAJobKeepsItsCulpritAndFigure(t *testing.T) {
	report := testkit.Must(MergeFiles([]string{testkit.Path("testdata", "frozen", "report-1-job.json")}, nil))
	shown := func(r spec.Result) bool {
		return slices.Equal(r.Culprits, []model.Rank{3}) && r.Figure != nil && r.Figure.Job != nil
	}
	if report.Verdict != spec.Violated || len(report.Notes) > 0 || !slices.ContainsFunc(report.Results, shown) {
		t.Errorf("got %+v", report)
	}
}
