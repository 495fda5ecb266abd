//go:build unix

package commands

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// cpuOf returns the least CPU time, in seconds, of a few runs.
func cpuOf(run func()) float64 {
	now := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // which cannot fail for the process itself
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	var times []float64
	for range 5 {
		runtime.GC()
		start := now()
		run()
		times = append(times, (now() - start).Seconds())
	}
	return slices.Min(times)
}

// checkOneRun checks a program, and demands a verdict that needed no search.
func checkOneRun(tb testing.TB, p *program.Program, options ProgramOptions, want spec.Verdict) {
	results := testkit.Must(Checker{Program: options}.checkProgram(tb.Context(), files.Program{Program: p}, spec.Result{}))
	if spec.Overall(results) != want || slices.ContainsFunc(results, func(r spec.Result) bool { return r.States != nil }) {
		tb.Fatalf("want %s from one run, got %+v", want, results)
	}
}

func standard(name string, ranks int) *program.Program {
	return testkit.Must(StandardRequest{Algorithm: name, Members: testkit.Must(model.RowMajor(ranks))}.Program())
}

// BenchmarkRatioOneShot compares a step of a one-shot all-reduce over three rounds with a step of the ring.
func BenchmarkRatioOneShot(b *testing.B) {
	perStep := func(name string, rounds int) float64 {
		p := standard(name, 256)
		steps := rounds * len(p.Ranks) * len(p.Ranks[0].Threads[0])
		return cpuOf(func() { checkOneRun(b, p, ProgramOptions{Rounds: rounds}, spec.Holds) }) / float64(steps)
	}
	for b.Loop() {
		ring, oneShot := perStep("ring", 1), perStep("one-shot", 3)
		b.ReportMetric(oneShot/ring, "ratio")
		b.ReportMetric(oneShot*1e9, "ns/step")
	}
}

var input, output = program.Input.At(0), program.Output.At(0)

func builderOf(op model.Op, ranks int) *program.Builder {
	return program.NewBuilder("shape", model.Call{Op: op, Members: testkit.Must(model.RowMajor(ranks)), Count: 1})
}

// lineScan passes each prefix to the next rank. If it is faulty, rank 1 forgets its own input.
func lineScan(ranks int, faulty bool) *program.Program {
	b := builderOf(model.Scan, ranks)
	for rank := range model.Rank(ranks) {
		t := b.Thread(rank)
		switch {
		case rank == 0:
			t.Copy(output, input, 1)
		case rank == 1 && faulty:
			t.Receive(0, output, 1)
		default:
			t.ReceiveCombine(rank-1, output, input, 1).Swap = true
		}
		if int(rank) < ranks-1 {
			t.Send(rank+1, output, 1)
		}
	}
	return testkit.Must(b.Build())
}

// lentToAll lends one buffer to every rank, and takes their acknowledgements by name or from any rank.
func lentToAll(ranks int, fromAny bool) *program.Program {
	b := builderOf(model.Broadcast, ranks)
	root := b.Thread(0)
	root.Copy(output, input, 1)
	for rank := model.Rank(1); int(rank) < ranks; rank++ {
		root.Send(rank, input, 1).Lend = true
		t := b.Thread(rank)
		t.Receive(0, output, 1)
		t.Send(0, output, 1)
	}
	for rank := model.Rank(1); int(rank) < ranks; rank++ {
		root.Receive(map[bool]model.Rank{false: rank, true: program.AnyRank}[fromAny], program.Scratch.At(0), 1)
	}
	return testkit.Must(b.Build())
}

// star receives from any rank into scratch, and then combines.
func star(ranks int) *program.Program {
	b := builderOf(model.Reduce, ranks)
	root := b.Thread(0)
	root.Copy(output, input, 1)
	for rank := model.Rank(1); int(rank) < ranks; rank++ {
		b.Thread(rank).Send(0, input, 1)
		root.Receive(program.AnyRank, program.Scratch.At(0), 1)
		root.Combine(output, program.Scratch.At(0), 1)
	}
	return testkit.Must(b.Build())
}

func racingThreads(threads int) *program.Program {
	b := builderOf(model.AllReduce, 1)
	for range threads {
		b.Thread(0).Copy(output, input, 1)
	}
	return testkit.Must(b.Build())
}

// twoRacingThreads hides one race among threads that otherwise keep to their own scratch.
func twoRacingThreads(threads int) *program.Program {
	b := builderOf(model.AllReduce, 1)
	for i := range threads - 2 {
		b.Thread(0).Copy(program.Scratch.At(i), input, 1)
	}
	b.Thread(0).Copy(output, input, 1)
	b.Thread(0).Copy(output, input, 1)
	return testkit.Must(b.Build())
}

var exact = ProgramOptions{Assumptions: programs.Assumptions{Operator: spec.Exact}}

func mustExplore(tb testing.TB, p *program.Program, want spec.Verdict) {
	results := testkit.Must(explore.Check(tb.Context(), explore.Program{Program: p}, explore.Options{Operator: spec.Exact}))
	if spec.Overall(results) != want {
		tb.Fatalf("want %s, got %+v", want, results)
	}
}

// BenchmarkRatioProgramGrowth gives the CPU time for ten times the ranks or threads, over that for the smaller.
func BenchmarkRatioProgramGrowth(b *testing.B) {
	for _, c := range []struct {
		name    string
		size    int
		program func(int) *program.Program
		want    spec.Verdict
		explore bool
	}{
		{"scan", 16_000, func(n int) *program.Program { return lineScan(n, false) }, spec.Holds, false},
		{"failing-scan", 16_000, func(n int) *program.Program { return lineScan(n, true) }, spec.Violated, false},
		{"lent", 16_000, func(n int) *program.Program { return lentToAll(n, false) }, spec.Holds, false},
		{"any-star", 1_000, star, spec.Holds, false},
		{"any-acks", 1_000, func(n int) *program.Program { return lentToAll(n, true) }, spec.Holds, false},
		{"explore-any-star", 1_000, star, spec.Holds, true},
		{"explore-any-acks", 1_000, func(n int) *program.Program { return lentToAll(n, true) }, spec.Holds, true},
		{"explore-race", 1_000, racingThreads, spec.Violated, true},
		{"explore-one-race", 1_000, twoRacingThreads, spec.Violated, true},
	} {
		b.Run(fmt.Sprint(c.name, "=", c.size), func(b *testing.B) {
			cost := func(size, repeats int) float64 {
				p := c.program(size)
				return cpuOf(func() {
					for range repeats {
						if c.explore {
							mustExplore(b, p, c.want)
						} else {
							checkOneRun(b, p, exact, c.want)
						}
					}
				}) / float64(repeats)
			}
			for b.Loop() {
				// Ten small runs make as much garbage as the large one, so that both pay for its collection.
				small, large := cost(c.size/10, 10), cost(c.size, 1)
				b.ReportMetric(large/small, "ratio")
				b.ReportMetric(large*1e3, "cpu-ms")
			}
		})
	}
}

func TestLargeProgramsNeedNoSearch(t *testing.T) {
	for _, p := range []*program.Program{star(1000), lentToAll(1000, true), lentToAll(1000, false), lineScan(1000, false)} {
		checkOneRun(t, p, ProgramOptions{}, spec.Holds)
		mustExplore(t, p, spec.Holds)
	}
	for _, name := range []string{"one-shot", "two-shot", "packets"} {
		for _, ranks := range []int{1, 2, 5, 40} {
			checkOneRun(t, standard(name, ranks), ProgramOptions{Rounds: 4}, spec.Holds)
		}
	}
	unanswered := lentToAll(100, false)
	root := &unanswered.Ranks[0].Threads[0]
	*root = (*root)[:len(*root)-1]
	unanswered.Ranks[99].Threads[0] = unanswered.Ranks[99].Threads[0][:1]
	checkOneRun(t, unanswered, ProgramOptions{}, spec.Violated)
}

func TestARaceAmongManyThreadsIsToldInOneMove(t *testing.T) {
	race := explore.Options{Laws: testkit.Must(spec.NewFilter("no-race"))}
	result := testkit.Must(explore.Check(t.Context(), explore.Program{Program: twoRacingThreads(1000)}, race))[0]
	if len(result.Figure.Sequence) != 1 || !strings.Contains(string(result.Counterexample), `"shortest":true`) {
		t.Errorf("want the shortest run, of one move; got %.200s", result.Counterexample)
	}
}
