package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

// flightDumps writes the dumps of a job in which rank 77 is a straggler.
func flightDumps(b *testing.B, ranks int) string {
	dir := b.TempDir()
	commandLine{testkit.Need(b, "python3"), testkit.Path("bench", "flight_dumps.py"), dir,
		"--ranks", strconv.Itoa(ranks), "--entries", "2000", "--fault", "straggler", "--culprit", "77"}.mustRun(b)
	return dir
}

// cpuAndPeak runs a command that must print some words, whatever its exit code, and returns its CPU seconds and peak MB.
func (c commandLine) cpuAndPeak(b *testing.B, mustPrint string) (seconds, megabytes float64) {
	file := filepath.Join(b.TempDir(), "peak")
	cmd := exec.Command(testkit.Need(b, "time"), append([]string{"-q", "-f", "%M", "-o", file}, c...)...)
	if output, err := cmd.CombinedOutput(); !strings.Contains(string(output), mustPrint) {
		b.Fatalf("%v: %v\n%.2000s", c, err, output)
	}
	kilobytes := testkit.Must(strconv.ParseFloat(strings.TrimSpace(string(testkit.Must(os.ReadFile(file)))), 64))
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), kilobytes * 1024 / 1e6
}

// checkDumps returns the median CPU seconds of three runs, and the highest peak.
func checkDumps(b *testing.B, tilecheck commandLine, dir string) (seconds, megabytes float64) {
	var times []float64
	for range 3 {
		cpu, peak := tilecheck.with("check", dir).cpuAndPeak(b, "rank 77 never reached")
		times = append(times, cpu)
		megabytes = max(megabytes, peak)
	}
	slices.Sort(times)
	return times[1], megabytes
}

func BenchmarkRatioDumpsAgainstPyTorch(b *testing.B) {
	tilecheck, dir := buildCommand(b), flightDumps(b, 128)
	analyser := commandLine{testkit.NeedTorch(b), "-m", "torch.distributed.flight_recorder.fr_trace", dir, "--prefix", "nccl_trace_rank_"}
	for b.Loop() {
		ours, _ := checkDumps(b, tilecheck, dir)
		theirs, _ := analyser.cpuAndPeak(b, "77")
		b.ReportMetric(ours, "cpu-s")
		b.ReportMetric(theirs, "baseline-cpu-s")
		b.ReportMetric(theirs/ours, "times-less-cpu")
	}
}

func BenchmarkRatioDumpsByRanks(b *testing.B) {
	tilecheck := buildCommand(b)
	few, many, thousand := flightDumps(b, 128), flightDumps(b, 1280), flightDumps(b, 1024)
	for b.Loop() {
		short, _ := checkDumps(b, tilecheck, few)
		long, _ := checkDumps(b, tilecheck, many)
		seconds, peak := checkDumps(b, tilecheck, thousand)
		b.ReportMetric(long/short, "cpu-ratio-for-10x-ranks")
		b.ReportMetric(seconds, "cpu-s-at-1024")
		b.ReportMetric(peak, "MB-at-1024")
	}
}
