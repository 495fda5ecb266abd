package reports

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func render(r Report, format Format) string {
	var out strings.Builder
	if err := r.Write(&out, Style{Format: format}); err != nil {
		panic(err)
	}
	return out.String()
}

// awkward is text that means something to a terminal, to XML and to HTML.
const awkward = "\x1b[2J\x00\xff\u202e\r\n]]></pre></title></svg>\"'><img src=x onerror=\"document.title='ran'\">%v&amp;"

// reportWith puts text in every place where a stored report can have it.
func reportWith(text string) Report {
	peer := model.Rank(1)
	r := New(text, 7, []spec.Result{{
		Law: spec.Law(text), Subject: text, Verdict: spec.Violated, Evidence: spec.Evidence(text), Bound: text,
		Message: text, Findings: spec.Found("a/b", "kind", "%s", text), Replay: words.Command("echo", text), WorstDown: &text,
		WorstFanOut: new(3), Counterexample: testkit.Must(json.Marshal(text)),
		Figure: &spec.Figure{
			Grid:     &spec.Grid{Op: model.Op(text), Cells: []spec.Cell{{Mark: spec.Mark(text)}}},
			Sequence: []spec.Moment{{To: &peer, Label: text, Fault: true}}, Waits: []spec.Wait{{For: 1, Label: text}},
		},
	}, {Law: "a/b", Subject: text, Verdict: spec.Verdict(text), Follows: spec.Law(text), Message: text}})
	r.Notes, r.Classes = []string{text}, map[string]int64{text: 0}
	return r
}

func TestOutsideTextStaysText(t *testing.T) {
	for _, format := range []Format{Text, JUnit, HTML} {
		out := render(reportWith(awkward), format)
		control := strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
		if control || !utf8.ValidString(out) || !strings.Contains(out, `\x1b[2J`) ||
			format != Text && strings.Contains(out, "<img") {
			t.Errorf("%s lets text through:\n%s", format, out)
		}
	}
}

func TestTextFitsItsColumns(t *testing.T) {
	for _, text := range []string{strings.Repeat("界", 300), strings.Repeat("a word ", 90), strings.Repeat(awkward, 9)} {
		for line := range strings.Lines(render(reportWith(text), Text)) {
			if utf8.RuneCountInString(line)-1+strings.Count(line, "界") > columns {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}

func TestABrokenCommandStillPastes(t *testing.T) {
	bash := testkit.Need(t, "bash")
	var script, want strings.Builder
	piece := rapid.SampledFrom([]string{"a", "0123456789abcdefghij", " ", "'", `"`, `\`, "$", "#", "界界界",
		"\n", "\x01", "7"})
	testkit.Check(t, func(t *rapid.T) {
		var args []string
		for range rapid.IntRange(1, 5).Draw(t, "arguments") {
			arg := strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "argument"), "")
			args = append(args, strings.Repeat(arg, rapid.IntRange(1, 30).Draw(t, "times")))
		}
		var p page
		p.command("              ", words.Command(append([]string{"printf", "<%s>"}, args...)...))
		for line := range strings.Lines(p.String()) {
			if cells(line)-1 > columns {
				t.Fatalf("too wide: %s", line)
			}
		}
		script.WriteString(p.String())
		want.WriteString("<" + strings.Join(args, "><") + ">")
	})
	cmd := exec.CommandContext(t.Context(), bash)
	cmd.Stdin = strings.NewReader(script.String())
	if got, err := cmd.CombinedOutput(); err != nil || string(got) != want.String() {
		t.Errorf("the shell reads other arguments (%v) from:\n%s", err, script.String())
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
	report := New("verify", 1, results)
	const want = `
wrong
  violated     cast/causal                      exhaustive  2 cases
      - too early
      !  1. rank 1 → 2: sends 5
      1,234 states, least buffer 2
      replay: again

VIOLATED: 1 violated, 49 hold
`
	if got := report.text(false); !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s", got)
	}
	if !strings.Contains(report.text(true), "\x1b[1;31mVIOLATED\x1b[0m: ") {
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
			results = append(results, spec.Result{Law: spec.CastIngress, Subject: awkward, Verdict: verdict})
		}
		out := render(New("check", 1, results), JUnit)
		var run junitRun
		if err := xml.Unmarshal([]byte(out), &run); err != nil {
			t.Fatal(err)
		}
		const counts = "%d tests, %d failures, %d errors, %d skipped"
		n := func(tag string) int { return strings.Count(out, "<"+tag+" ") + strings.Count(out, "<"+tag+">") }
		if fmt.Sprintf(counts, run.Tests, run.Failures, run.Errors, run.Skipped) != want ||
			fmt.Sprintf(counts, n("testcase"), n("failure"), n("error"), n("skipped")) != want ||
			strings.Count(out, `name="cast/ingress"`) > 1 {
			t.Errorf("want %s, each with its own name, in:\n%s", want, out)
		}
	}
}

func TestOddFiguresAreDrawn(t *testing.T) {
	number := rapid.SampledFrom([]int{0, 1, 2, 3, -1, math.MaxInt, math.MinInt})
	testkit.Check(t, func(t *rapid.T) {
		n := func() int { return number.Draw(t, "n") }
		figure := &spec.Figure{Grid: &spec.Grid{Members: n(), Steps: n()}}
		for range rapid.IntRange(0, 14).Draw(t, "items") {
			a, b := model.Rank(n()), model.Rank(n())
			figure.Grid.Cells = append(figure.Grid.Cells, spec.Cell{Rank: a, Row: n(), Column: n()})
			figure.Grid.Arrows = append(figure.Grid.Arrows, spec.Arrow{From: a, To: b, Number: n()})
			figure.Sequence = append(figure.Sequence, spec.Moment{Rank: a, To: &b})
			figure.Waits = append(figure.Waits, spec.Wait{Rank: a, For: b})
		}
		var m markup
		if m.figure(figure); strings.Contains(m.String(), "NaN") || strings.Contains(m.String(), "Inf") {
			t.Fatal(m.String())
		}
	})
}

func TestWaitCycle(t *testing.T) {
	waits := []spec.Wait{{Rank: 0, For: 1}, {Rank: 1, For: 5}, {Rank: 3, For: 1}, {Rank: 1, For: 2}, {Rank: 2, For: 3}}
	if got := waitCycle(waits); !slices.Equal(got, []int{3, 4, 2}) {
		t.Errorf("the cycle is %v", got)
	}
	if got := waitCycle(waits[:4]); got != nil {
		t.Errorf("a chain has the cycle %v", got)
	}
}

func TestAPageStaysUnderTwoMegabytes(t *testing.T) {
	report := reportWith(strings.Repeat(`"`, 2000))
	failure := report.Results[0]
	failure.Figure.Sequence = slices.Repeat(failure.Figure.Sequence, 5000)
	for i := range 900 {
		figure := *failure.Figure
		figure.History = fmt.Sprint(i, strings.Repeat("<", 9000))
		result := failure
		result.Figure, result.Verdict = &figure, verdictsByGravity[i%len(verdictsByGravity)]
		report.Results = append(report.Results, result)
	}
	if page := render(report, HTML); len(page) >= 2_000_000 || !strings.Contains(page, "Not shown: ") {
		t.Errorf("the page has %d bytes, or does not say what it leaves out", len(page))
	}
}

func frozenReport() Report {
	return testkit.Must(Read("frozen", testkit.Must(os.ReadFile(testkit.Path("testdata", "frozen", "report-1.json")))))[0]
}

func TestTheFrozenReportOpens(t *testing.T) {
	report := frozenReport()
	if report.summary() != "2 violated, 3 hold" || len(report.Notes) > 0 ||
		!strings.Contains(render(report, HTML), `"cell twice"`) {
		t.Errorf("got %+v", report)
	}
}
