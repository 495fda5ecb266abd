//go:build unix

package commands

import (
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// reportFolder writes the reports of so many checks, each of a file of its own.
func reportFolder(b *testing.B, count int) string {
	folder := b.TempDir()
	for i := range count {
		base := spec.Result{Subject: fmt.Sprintf("plan-%d.json", i), Evidence: spec.Observed, Cases: 1}
		report := reports.New("check", 1, spec.Findings{}.Results(cast.Laws(model.Broadcast, cast.AsSet), base))
		err := files.WriteFile(filepath.Join(folder, base.Subject), func(w io.Writer) error {
			return report.Write(w, reports.Style{Format: reports.JSON})
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	return folder
}

// cpuToMerge includes reading the files and writing the result as text.
func cpuToMerge(b *testing.B, folder string) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	before := used()
	merged := testkit.Must(MergeFiles([]string{folder}, nil))
	if err := merged.Write(io.Discard, reports.Style{Format: reports.Text}); err != nil || merged.Verdict != spec.Holds {
		b.Fatal(merged.Verdict, err)
	}
	return used() - before
}

// BenchmarkRatioMergingReports compares merging 8,000 reports with merging 800.
func BenchmarkRatioMergingReports(b *testing.B) {
	few := reportFolder(b, 800)
	many := reportFolder(b, 8000)
	var short, long time.Duration
	for b.Loop() {
		short += cpuToMerge(b, few)
		long += cpuToMerge(b, many)
	}
	b.ReportMetric(float64(long)/float64(short), "8000/800-reports")
	b.ReportMetric(long.Seconds()/float64(b.N), "cpu-s/8000")
}
