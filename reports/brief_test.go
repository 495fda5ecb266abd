package reports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/reporttest"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// passingFiles has two laws of one family for each file. One is proved, and the other only sampled.
func passingFiles(count int) (results []spec.Result) {
	for i := range count {
		name := fmt.Sprintf("file%d", i)
		results = append(results,
			spec.Result{Law: spec.CastIngress, Subject: name, Verdict: spec.Holds, Evidence: spec.Proved, Cases: 1},
			spec.Result{Law: spec.CastCausal, Subject: name, Verdict: spec.Holds, Evidence: spec.Sampled, Cases: 2})
	}
	return results
}

func TestWhatHoldsIsSummedUpWithItsWeakestEvidence(t *testing.T) {
	for files, want := range map[int]struct {
		lines int
		row   string
	}{
		1:    {5, "  holds        cast/causal                      sampled     2 cases\n"},
		24:   {27, "  holds        sampled     2 laws   file23\n"},
		1000: {4, "  holds        2 laws of cast                   sampled     1,000 subjects\n"},
	} {
		text := reporttest.Rendered(reports.New("check", 1, passingFiles(files)), reports.Text)
		if strings.Count(text, "\n") != want.lines || !strings.Contains(text, want.row) {
			t.Errorf("%d files give:\n%s", files, text)
		}
	}
}

func TestASubjectThatFailsIsNotListedAmongThoseThatPass(t *testing.T) {
	results := passingFiles(24)
	results[7].Verdict, results[7].Message = spec.Inconclusive, "time ran out"
	const want = `
file3
  holds        cast/ingress                     proved      1 case
  cannot tell  cast/causal                      sampled     2 cases
      time ran out

CANNOT TELL: 1 inconclusive, 47 hold
`
	text := reporttest.Rendered(reports.New("check", 1, results), reports.Text)
	if !strings.HasSuffix(text, want) || strings.Count(text, "file3\n") != 1 {
		t.Errorf("got:\n%s", text)
	}
}

func TestOnlyVerboseTextHasEveryResultAndClass(t *testing.T) {
	claim := spec.Result{Law: "claim/tempting", Subject: "claims", Verdict: spec.Refuted, Message: "not with 3 ranks"}
	report := reports.New("verify", 1, append(passingFiles(24), claim))
	report.Classes = map[string]int64{"common": 7, "rare": 0}
	var verbose strings.Builder
	if err := report.Write(&verbose, reports.Style{Format: reports.Text, Verbose: true}); err != nil {
		t.Fatal(err)
	}
	brief := reporttest.Rendered(report, reports.Text)
	for _, detail := range []string{"cast/ingress", "common", claim.Message} {
		if strings.Contains(brief, detail) || !strings.Contains(verbose.String(), detail) {
			t.Errorf("%q belongs only in the second of:\n%s\n%s", detail, brief, &verbose)
		}
	}
	if !strings.Contains(brief, "1 known-false claim, refuted as expected") || !strings.Contains(brief, "NEVER REACHED  rare") {
		t.Errorf("got:\n%s", brief)
	}
	if alone := reporttest.Rendered(reports.New("verify", 1, []spec.Result{claim}), reports.Text); !strings.Contains(alone, claim.Message) {
		t.Errorf("a claim that was asked for is not shown:\n%s", alone)
	}
}

func TestLawsThatAreOpenForOneReasonShareARow(t *testing.T) {
	open := spec.Result{Subject: "file", Verdict: spec.Inconclusive, Evidence: spec.Observed, Cases: 1, Message: "time ran out"}
	results := []spec.Result{open, open, open}
	results[0].Law, results[1].Law, results[2].Law = spec.CastIngress, spec.CastCausal, spec.ProgramRace
	results[2].Message = "memory ran out"
	const want = `file
  cannot tell  2 laws of cast                   observed    1 case
      time ran out
      these are cast/ingress and cast/causal
  cannot tell  program/no-race                  observed    1 case
      memory ran out

CANNOT TELL: 3 inconclusive
`
	if got := reporttest.Rendered(reports.New("check", 1, results), reports.Text); got != want {
		t.Errorf("got:\n%s", got)
	}
}
