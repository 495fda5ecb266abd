// Package reporttest has the reports that the tests of rendering share with the tests in a browser.
package reporttest

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Rendered writes a report in a format.
func Rendered(r reports.Report, format reports.Format) string {
	var out strings.Builder
	if err := r.Write(&out, reports.Style{Format: format}); err != nil {
		panic(err)
	}
	return out.String()
}

// Awkward is text that means something to a terminal, to XML and to HTML.
const Awkward = "\x1b[2J\x00\xff\u202e\r\n]]></pre></title></svg>\"'><img src=x onerror=\"document.title='ran'\">%v&amp;"

// With puts text in every place where a stored report can have it.
func With(text string) reports.Report {
	peer := model.Rank(1)
	r := reports.New(text, 7, []spec.Result{{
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

// Frozen is the stored sample of a report.
func Frozen() reports.Report {
	return testkit.Must(reports.Read("frozen", testkit.Must(os.ReadFile(testkit.Path("testdata", "frozen", "report-1.json")))))[0]
}
