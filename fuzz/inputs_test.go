package fuzz

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/spec"
)

// FuzzCheck gives any bytes to check, which must tell their format and try any key that may be misspelt.
// Whatever it accepts has the verdict of its results.
func FuzzCheck(f *testing.F) {
	addFiles(f, "testdata/frozen/*", "testdata/cases/trust/misspelt-*", "examples/mscclpp/allgather.json", "examples/jobs/dumps/trace_0")
	f.Fuzz(func(t *testing.T, data []byte) {
		if largeNumber.Match(data) {
			return // a short file may then ask for much work, which the targets of each reader bound in their own ways
		}
		path := filepath.Join(t.TempDir(), "input_0")
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		report, err := commands.Checker{}.Check(ctx, []string{path})
		if err == nil && report.Verdict != spec.Overall(report.Results) {
			t.Fatalf("the verdict of %+v is not that of its results", report)
		}
	})
}

var largeNumber = regexp.MustCompile(`\d{4}|\d[eE]\+?\d|\dx\d+x\d`)
