package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

func actorsBaseline(b *testing.B, args ...string) string {
	return outputIn(b, "", append([]string{"python3", testkit.Path("bench", "actors_baseline.py")}, args...)...)
}

// compileActorsVerifier returns the command of SPIN's search of the baseline.
func compileActorsVerifier(b *testing.B, members string, defines ...string) commandLine {
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "m.pml"), []byte(actorsBaseline(b, "promela", members)), 0o644); err != nil {
		b.Fatal(err)
	}
	outputIn(b, dir, "spin", "-a", "m.pml")
	outputIn(b, dir, commandLine{"gcc", "-O2", "-DSAFETY", "-DMEMLIM=3500", "-o", "pan", "pan.c"}.with(defines...)...)
	return commandLine{filepath.Join(dir, "pan"), "-n", "-q"}
}

// medianCPUSeconds runs a command three times, and counts the processes that it waits for too. It must print a verdict.
func medianCPUSeconds(b *testing.B, c commandLine, verdict string) float64 {
	var times []float64
	for range 3 {
		cmd := exec.Command(c[0], c[1:]...)
		output, err := cmd.CombinedOutput()
		if err != nil || !strings.Contains(string(output), verdict) || strings.Contains(string(output), "Search not completed") {
			b.Fatalf("%v: %v\n%s", c, err, output)
		}
		times = append(times, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	}
	slices.Sort(times)
	return times[1]
}

// BenchmarkRatioActorsToSPIN times whole runs of explore --actors, with the handler in Python, against SPIN's search
// of the same protocol, without its compilation.
func BenchmarkRatioActorsToSPIN(b *testing.B) {
	tilecheck := buildCommand(b)
	explorer := func(members string, flags ...string) commandLine {
		return tilecheck.with("explore", "--actors").with(strings.Fields(actorsBaseline(b, "flags", members))...).with(flags...).
			with("--", testkit.Need(b, "python3"), testkit.Path("bench", "actors_baseline.py"), "adapter")
	}
	compare := func(b *testing.B, ours commandLine, theirs float64) {
		var seconds float64
		for b.Loop() {
			seconds = medianCPUSeconds(b, ours, "HOLDS")
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(seconds*1000, "ms")
		b.ReportMetric(theirs*1000, "baseline-ms")
		b.ReportMetric(seconds/theirs, "x-spin")
	}
	spinOn11 := medianCPUSeconds(b, compileActorsVerifier(b, "11"), "errors: 0")
	b.Run("11-to-11", func(b *testing.B) { compare(b, explorer("11"), spinOn11) })
	b.Run("28-to-11", func(b *testing.B) { compare(b, explorer("28"), spinOn11) })
	b.Run("unreduced-10", func(b *testing.B) {
		ours := explorer("10", "--no-reduction", "all")
		theirs := compileActorsVerifier(b, "10", "-DNOREDUCE")
		compare(b, ours, medianCPUSeconds(b, theirs, "errors: 0"))
		b.ReportMetric(ours.peakMB(b), "MB")
		b.ReportMetric(theirs.peakMB(b), "baseline-MB")
	})
}
