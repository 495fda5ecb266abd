package fuzz

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// FuzzStoredReport reads and merges any bytes. What is accepted has the verdict of its results, can
// be rendered, keeps that verdict when it is stored again, and is refused once it is cut short.
func FuzzStoredReport(f *testing.F) {
	addFiles(f, "testdata/frozen/report-*.json")
	f.Add([]byte(`{"format":"tilecheck-report/1","verdict":"violated","results":[{"law":"a/b","verdict":"violated",` +
		`"findings":[{"ranks":[1]}],"counterexample":{"ranks":2,"steps":[[0,1]]},"figure":{"waits":[{"rank":1,"for":0}]}}]}`))
	merge := func(text []byte) (reports.Report, error) {
		return commands.MergeFiles([]string{"-"}, bytes.NewReader(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		report, err := merge(data)
		if err != nil {
			return
		}
		checked := slices.ContainsFunc(report.Results, func(r spec.Result) bool { return r.Cases > 0 })
		if report.Verdict != spec.Overall(report.Results) || report.Verdict == spec.Holds && !checked {
			t.Fatalf("the verdict of %+v is not that of its results", report)
		}
		for _, name := range []string{"text", "junit", "html"} {
			format, err := reports.ParseFormat(name)
			if err == nil {
				err = report.Write(io.Discard, reports.Style{Format: format})
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		var stored bytes.Buffer
		if err := report.Write(&stored, reports.Style{Format: reports.JSON}); err != nil {
			t.Fatal(err)
		}
		if again, err := merge(stored.Bytes()); err != nil || again.Verdict != report.Verdict {
			t.Fatalf("%s is read back as %s, %v", stored.Bytes(), again.Verdict, err)
		}
		if _, err := merge(stored.Bytes()[:len(data)%(stored.Len()-1)]); err == nil {
			t.Fatalf("%s is accepted when cut short", stored.Bytes())
		}
	})
}
