package reports_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/reporttest"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

func TestOutsideTextStaysText(t *testing.T) {
	for _, format := range []reports.Format{reports.Text, reports.JUnit, reports.HTML} {
		out := reporttest.Rendered(reporttest.With(reporttest.Awkward), format)
		control := strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
		if control || !utf8.ValidString(out) || !strings.Contains(out, `\x1b[2J`) ||
			format != reports.Text && strings.Contains(out, "<img") {
			t.Errorf("%s lets text through:\n%s", format, out)
		}
	}
}

func TestTextFitsItsColumns(t *testing.T) {
	for _, text := range []string{strings.Repeat("界", 300), strings.Repeat("a word ", 90), strings.Repeat(reporttest.Awkward, 9)} {
		for line := range strings.Lines(reporttest.Rendered(reporttest.With(text), reports.Text)) {
			if utf8.RuneCountInString(line)-1+strings.Count(line, "界") > 100 {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}

func TestALongReportEndsWithItsFailure(t *testing.T) {
	results := slices.Repeat([]spec.Result{{Law: spec.CastIngress, Subject: "fine", Verdict: spec.Holds}}, 50)
	results[3] = spec.Result{
		Law: spec.CastCausal, Subject: "wrong", Verdict: spec.Violated, Evidence: spec.Exhaustive, Cases: 2,
		Findings: spec.Found(spec.CastCausal, "early", "too early"),
		States:   new(int64(1234)), LeastBuffer: new(2), Replay: "again",
		Figure: &spec.Figure{Sequence: []spec.Moment{{Rank: 1, To: new(model.Rank(2)), Label: "sends 5", Fault: true}}},
	}
	report := reports.New("verify", 1, results)
	const want = `
wrong
  violated     cast/causal                      exhaustive  2 cases
      - too early
      !  1. rank 1 → 2: sends 5
      1,234 states, least buffer 2
      replay: again

VIOLATED: 1 violated, 49 hold
`
	if got := reporttest.Rendered(report, reports.Text); !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s", got)
	}
	var coloured strings.Builder
	if err := report.Write(&coloured, reports.Style{Format: reports.Text, Colour: true}); err != nil ||
		!strings.Contains(coloured.String(), "\x1b[1;31mVIOLATED\x1b[0m: ") {
		t.Error("the verdict has no colour")
	}
}

func TestJUnitIsGreenOnlyForAPass(t *testing.T) {
	for want, verdicts := range map[string][]spec.Verdict{
		"3 tests, 0 failures, 0 errors, 1 skipped": {spec.Holds, spec.Refuted, spec.Skipped},
		"3 tests, 2 failures, 1 errors, 0 skipped": {spec.Violated, spec.Violated, spec.Inconclusive},
		"2 tests, 0 failures, 1 errors, 1 skipped": {spec.Skipped},
		"1 tests, 0 failures, 1 errors, 0 skipped": {},
	} {
		var results []spec.Result
		for _, verdict := range verdicts {
			results = append(results, spec.Result{Law: spec.CastIngress, Subject: reporttest.Awkward, Verdict: verdict})
		}
		out := reporttest.Rendered(reports.New("check", 1, results), reports.JUnit)
		var run struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
			Suites   []struct {
				Skipped int `xml:"skipped,attr"`
			} `xml:"testsuite"`
		}
		if err := xml.Unmarshal([]byte(out), &run); err != nil {
			t.Fatal(err)
		}
		skipped := 0
		for _, suite := range run.Suites {
			skipped += suite.Skipped
		}
		if opening, _, _ := strings.Cut(out, "<testsuite "); strings.Contains(opening, "skipped") {
			t.Errorf("Jenkins allows no count of skipped tests in %s", opening)
		}
		const counts = "%d tests, %d failures, %d errors, %d skipped"
		n := func(tag string) int { return strings.Count(out, "<"+tag+" ") + strings.Count(out, "<"+tag+">") }
		if fmt.Sprintf(counts, run.Tests, run.Failures, run.Errors, skipped) != want ||
			fmt.Sprintf(counts, n("testcase"), n("failure"), n("error"), n("skipped")) != want ||
			strings.Count(out, `name="cast/ingress"`) > 1 {
			t.Errorf("want %s, each with its own name, in:\n%s", want, out)
		}
	}
}

func TestAPageStaysUnderTwoMegabytes(t *testing.T) {
	report := reporttest.With(strings.Repeat(`"`, 2000))
	failure := report.Results[0]
	failure.Figure.Sequence = slices.Repeat(failure.Figure.Sequence, 5000)
	verdicts := []spec.Verdict{spec.Violated, spec.Inconclusive, spec.Holds, spec.Refuted, spec.Skipped}
	for i := range 900 {
		figure := *failure.Figure
		figure.History = fmt.Sprint(i, strings.Repeat("<", 9000))
		result := failure
		result.Figure, result.Verdict = &figure, verdicts[i%len(verdicts)]
		report.Results = append(report.Results, result)
	}
	if page := reporttest.Rendered(report, reports.HTML); len(page) >= 2_000_000 || !strings.Contains(page, "Not shown: ") {
		t.Errorf("the page has %d bytes, or does not say what it leaves out", len(page))
	}
}

func TestTheFrozenReportOpens(t *testing.T) {
	report := reporttest.Frozen()
	if !strings.HasSuffix(reporttest.Rendered(report, reports.Text), ": 2 violated, 3 hold\n") || len(report.Notes) > 0 ||
		!strings.Contains(reporttest.Rendered(report, reports.HTML), `"cell twice"`) {
		t.Errorf("got %+v", report)
	}
}

func TestTheFrozenFiguresKeepTheirMarks(t *testing.T) {
	stored := testkit.Must(os.ReadFile(testkit.Path("testdata", "frozen", "report-1-figures.json")))
	var pages string
	for _, report := range testkit.Must(reports.Read("frozen", stored)) {
		pages += reporttest.Rendered(report, reports.HTML)
	}
	for _, want := range []string{"0 crashed", "the waits behind these", "An excerpt", `<span class="number">12</span>`, "→8"} {
		if !strings.Contains(pages, want) {
			t.Errorf("no page has %q", want)
		}
	}
}
