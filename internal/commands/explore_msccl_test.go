package commands

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func exploring(text string) Exploration {
	return Exploration{Source: &files.Source{Name: "-", Text: []byte(text)}}
}

// exploreAsCheck demands that `explore` gives a file the verdict of `check`, and that neither passes a law that
// the other finds broken.
func exploreAsCheck(t *testing.T, name, text string) {
	t.Helper()
	checked := testkit.Must(Checker{Stdin: strings.NewReader(text)}.Check(t.Context(), []string{"-"}))
	explored, _, err := exploring(text).Run(t.Context())
	if err != nil || explored.Verdict != checked.Verdict {
		t.Fatalf("%s: check says %s, and explore %s (%v)", name, checked.Verdict, explored.Verdict, err)
	}
	verdict := func(results []spec.Result, law spec.Law) spec.Verdict {
		return spec.Overall(slices.DeleteFunc(slices.Clone(results), func(r spec.Result) bool { return r.Law != law }))
	}
	for _, result := range checked.Results {
		byCheck, byExplore := verdict(checked.Results, result.Law), verdict(explored.Results, result.Law)
		if byCheck != byExplore && byCheck != spec.Inconclusive && byExplore != spec.Inconclusive {
			t.Errorf("%s: %s: check says %s, and explore %s", name, result.Law, byCheck, byExplore)
		}
	}
}

func TestExploreJudgesGPUFilesAsCheckDoes(t *testing.T) {
	for _, folder := range []string{"testdata/cases/msccl/*.xml", "examples/msccl/*.xml", "examples/mscclpp/*.json"} {
		paths := testkit.Must(filepath.Glob(testkit.Path(folder)))
		if len(paths) == 0 {
			t.Fatalf("there is no %s", folder)
		}
		for _, path := range paths {
			exploreAsCheck(t, path, string(testkit.Must(os.ReadFile(path))))
		}
	}
}

func TestExploreJudgesPublishedPlansAsCheckDoes(t *testing.T) {
	for _, row := range publishedPlanRows(t) {
		// To shorten the story of a violation takes seconds.
		if row[2] == "0" && !strings.Contains(row[1], "exact") || row[2] != "2" && os.Getenv("TILECHECK_CI") != "" {
			exploreAsCheck(t, row[0], publishedPlanFile(t, row[0]))
		}
	}
}

func TestExploreMSCCLSizes(t *testing.T) {
	run := func(e Exploration, want spec.Verdict, says string) {
		t.Helper()
		report, _, err := e.Run(t.Context())
		if err != nil || report.Verdict != want || !strings.Contains(planFindings(report), says) {
			t.Errorf("want %s with %q; got %v, %+v", want, says, err, report)
		}
	}
	swap := func(oldNew ...string) Exploration { return exploring(mscclCase("three-chunk-swap.xml", oldNew...)) }
	run(swap(), spec.Violated, "from 6,291,462 bytes up in RCCL and Azure's MSCCL")
	run(swap(`maxBytes="0"`, `maxBytes="6291461"`), spec.Holds, "2 messages a link, no faults, proto Simple from 6 to")
	run(swap("Simple", "LL"), spec.Holds, "8 messages a link")

	unbounded := swap()
	unbounded.MSCCL.BufferGiven = true
	run(unbounded, spec.Holds, "each step as one message")
	narrow := swap()
	narrow.Buffer = 1
	run(narrow, spec.Holds, "1 message a link")
}

func TestStoriesOfMSCCLReplay(t *testing.T) {
	for _, rounds := range []int{1, 2} {
		e := exploring(mscclCase("three-chunk-swap.xml"))
		e.Lowering.Rounds = rounds
		_, story, _ := e.Run(t.Context())
		if report := testkit.Must(e.Replay(t.Context(), "story", *story)); report.Verdict != spec.Violated {
			t.Errorf("with %d rounds the story does not break its law: %+v", rounds, report)
		}
		story.PerMessage = -1
		if _, err := e.Replay(t.Context(), "story", *story); err == nil {
			t.Error("a message of -1 chunks was accepted")
		}
	}

	// A story that says nothing of messages has whole steps and the connections of its flags.
	e := exploring(mscclCase("fused-counts.xml"))
	e.MSCCL.BufferGiven = true
	_, story, _ := e.Run(t.Context())
	e.MSCCL.BufferGiven = false
	report := testkit.Must(e.Replay(t.Context(), "story", *story))
	if report.Verdict != spec.Violated || !strings.Contains(report.Results[0].Bound, "unbounded") {
		t.Errorf("want a violation without a bound, got %+v", report)
	}
}
