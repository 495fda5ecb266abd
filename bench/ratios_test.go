// Package bench measures the speed targets. Each BenchmarkRatio times some work and its baseline
// in turn, and reports the ratio of their medians. run.sh runs them all.
package bench

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

var benchedTilings = []string{"block", "bisection", "fanout:2", "fanout:16"}

// commandLine is a program and its arguments.
type commandLine []string

func (c commandLine) with(args ...string) commandLine { return slices.Concat(c, args) }

// mustRun fails unless the command passes: the time of a wrong answer is worth nothing.
func (c commandLine) mustRun(b *testing.B) {
	if output, err := exec.Command(c[0], c[1:]...).CombinedOutput(); err != nil {
		b.Fatalf("%v: %v\n%s", c, err, output)
	}
}

// peakMB asks GNU time, because a child that is started from here inherits this process's peak.
func (c commandLine) peakMB(b *testing.B) float64 {
	file := filepath.Join(b.TempDir(), "peak")
	commandLine{testkit.Need(b, "time"), "-f", "%M", "-o", file}.with(c...).mustRun(b)
	return testkit.Must(strconv.ParseFloat(strings.TrimSpace(string(testkit.Must(os.ReadFile(file)))), 64)) * 1024 / 1e6
}

func buildCommand(b *testing.B) commandLine {
	path := filepath.Join(b.TempDir(), "tilecheck")
	commandLine{"go", "build", "-o", path, testkit.Path("cmd", "tilecheck")}.mustRun(b)
	return commandLine{path}
}

// medianRatio runs the two in turn, reports their median times and returns work over baseline.
func medianRatio(b *testing.B, rounds int, work, baseline func(*testing.B)) float64 {
	var times [2][]time.Duration
	for b.Loop() {
		for range rounds {
			for i, run := range []func(*testing.B){work, baseline} {
				start := time.Now()
				run(b)
				times[i] = append(times[i], time.Since(start))
			}
		}
	}
	median := func(times []time.Duration) float64 {
		slices.Sort(times)
		return times[len(times)/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0]), "ms")
	b.ReportMetric(median(times[1]), "baseline-ms")
	return median(times[0]) / median(times[1])
}

func forEachTiling(b *testing.B, measure func(b *testing.B, verify, prove commandLine)) {
	tilecheck := buildCommand(b)
	for _, name := range benchedTilings {
		b.Run(name, func(b *testing.B) {
			measure(b, tilecheck.with("verify", "--tiling", name, "--tile"), tilecheck.with("prove", "--tiling", name, "--tile"))
		})
	}
}

// The target is at most 4 times the floor, in under 32 MB.
func BenchmarkRatioVerifyToFloor(b *testing.B) {
	floor := commandLine{filepath.Join(b.TempDir(), "floor")}
	commandLine{testkit.Need(b, "cc"), "-O2", "-o", floor[0], "floor.c"}.mustRun(b)
	forEachTiling(b, func(b *testing.B, verify, _ commandLine) {
		b.ReportMetric(medianRatio(b, 15, verify.with("1024x1024").mustRun, floor.mustRun), "x-floor")
		b.ReportMetric(verify.with("1024x1024").peakMB(b), "peak-MB")
	})
}

// The target is at most 20 times the time.
func BenchmarkRatioSixteenTimesTheMembers(b *testing.B) {
	forEachTiling(b, func(b *testing.B, verify, _ commandLine) {
		b.ReportMetric(medianRatio(b, 5, verify.with("4096x4096").mustRun, verify.with("1024x1024").mustRun), "x-time")
	})
}

// The target is at most 1: a proof for 10^12 members is no slower than a check of 10^6.
func BenchmarkRatioProveToVerify(b *testing.B) {
	forEachTiling(b, func(b *testing.B, verify, prove commandLine) {
		ratio := medianRatio(b, 15, prove.with("1000x1000x1000x1000").mustRun, verify.with("1024x1024").mustRun)
		b.ReportMetric(ratio, "x-verify")
	})
}

// The target is at least 1.6 times faster.
func BenchmarkRatioTwoJobs(b *testing.B) {
	verify := buildCommand(b).with("verify", "--jobs")
	b.ReportMetric(1/medianRatio(b, 5, verify.with("2").mustRun, verify.with("1").mustRun), "x-faster")
}

// scheduleFile is what encoding/json decodes a schedule into.
type scheduleFile struct {
	Tile  struct{ Sizes []int } `json:"tile"`
	Steps [][2]int64            `json:"steps"`
}

// The target is at most half the time, in under 3 times the file's size. Only check pays for starting a process.
func BenchmarkRatioCheckToDecode(b *testing.B) {
	tilecheck, path := buildCommand(b), filepath.Join(b.TempDir(), "plan.json")
	tilecheck.with("plan", "--tile", "1024x1024", "--tiling", "bisection", "--format", "json", "-o", path).mustRun(b)
	decode := func(b *testing.B) (file scheduleFile) {
		if err := json.Unmarshal(testkit.Must(os.ReadFile(path)), &file); err != nil || len(file.Steps) != 1<<20-1 {
			b.Fatalf("%d steps: %v", len(file.Steps), err)
		}
		return file
	}
	measure := func(b *testing.B) {
		check := tilecheck.with("check", path)
		b.ReportMetric(medianRatio(b, 5, check.mustRun, func(b *testing.B) { decode(b) }), "x-decode")
		b.ReportMetric(check.peakMB(b)*1e6/float64(testkit.Must(os.Stat(path)).Size()), "x-file")
	}
	b.Run("in order", measure)

	file := decode(b)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(file.Steps), func(i, j int) {
		file.Steps[i], file.Steps[j] = file.Steps[j], file.Steps[i]
	})
	if err := os.WriteFile(path, testkit.Must(json.Marshal(file)), 0o600); err != nil {
		b.Fatal(err)
	}
	b.Run("shuffled", measure)
}
