package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func outputIn(t testing.TB, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testkit.Need(t, command[0]), command[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return string(output)
}

func promela(t testing.TB, args string) string {
	return outputIn(t, "", append([]string{"python3", testkit.Path("bench", "spin_allreduce.py")}, strings.Fields(args)...)...)
}

// compileVerifier returns a function that runs SPIN's search of a model and says whether it holds.
func compileVerifier(t testing.TB, source, optimisation string) func(testing.TB) bool {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "m.pml"), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	outputIn(t, dir, "spin", "-a", "m.pml")
	outputIn(t, dir, "gcc", optimisation, "-DSAFETY", "-DVECTORSZ=8192", "-DMEMLIM=3500", "-o", "pan", "pan.c")
	return func(t testing.TB) bool {
		output := outputIn(t, dir, filepath.Join(dir, "pan"), "-n", "-m100000")
		if strings.Contains(output, "errors: 0") && !strings.Contains(output, "Search not completed") {
			return true
		}
		if !regexp.MustCompile(`pan:1: (assertion violated|invalid end state)`).MatchString(output) {
			t.Fatalf("SPIN gives no verdict:\n%s", output)
		}
		return false
	}
}

// allReduce is the program that spin_allreduce.py models with the same arguments.
func allReduce(args string) (*program.Program, explore.Options) {
	words := strings.Fields(args)
	ranks := testkit.Must(strconv.Atoi(words[0]))
	s := model.Schedule{Op: model.AllReduce, Entries: []model.Rank{0}}
	s.Members = testkit.Must(model.RowMajor(ranks))
	for child := model.Rank(1); int(child) < ranks; child++ {
		s.Steps = append(s.Steps, model.Step{From: map[string]model.Rank{"binary": (child - 1) / 2}[words[1]], To: child})
	}
	options := explore.Options{Operator: spec.Exact, Buffer: 1}
	if words[2] == "mailbox" {
		options.Network = explore.Mailbox
	}
	if slices.Contains(words, "--crash") {
		options.Crashes = 1
	}
	anyOrder := words[2] == "mailbox" || slices.Contains(words, "--any-order")
	return testkit.Must(program.Lower(s, program.Lowering{AnyOrder: anyOrder})), options
}

// change is one edit, made to both models.
type change struct {
	pattern, replacement string
	// steps, if set, gives what stands in a step's place.
	steps    func(program.Step) []program.Step
	operator spec.Operator
}

func onResultSends(copies int) func(program.Step) []program.Step {
	return func(step program.Step) []program.Step {
		if step.Kind == program.Send && step.Tag == 1 {
			return slices.Repeat([]program.Step{step}, copies)
		}
		return []program.Step{step}
	}
}

func addTwice(step program.Step) []program.Step {
	if step.Kind != program.ReceiveCombine {
		return []program.Step{step}
	}
	add := program.Step{Kind: program.Combine, Count: 1, Src: program.Scratch.At(0), Dst: step.Dst}
	step.Kind, step.Dst = program.Receive, add.Src
	return []program.Step{step, add, add}
}

func TestSPINAgreesOnTheVerdict(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles a verifier for each model")
	}
	unchanged := change{`^`, "", nil, spec.Exact}
	// In a star, rank r sends r+1, so in rank order the sum so far is 1 + 2 + ... + (v-1).
	inRankOrder := change{`acc = acc \+ v`, "assert(2*acc == v*(v-1)); $0", nil, spec.Ordered}
	for _, c := range []struct {
		name, args string
		change
		holds bool
	}{
		{"mailbox", "6 binary mailbox", unchanged, true},
		{"any order", "5 binary per-link --any-order", unchanged, true},
		{"rank order kept", "4 star per-link", inRankOrder, true},
		{"rank order left to chance", "4 star mailbox", inRankOrder, false},
		{"a value added twice", "4 binary mailbox", change{`acc \+ v`, "acc + v + v", addTwice, spec.Exact}, false},
		{"no result sent", "4 binary per-link", change{`to\d!DOWN,acc`, "skip", onResultSends(0), spec.Exact}, false},
		{"the result sent twice", "4 star mailbox", change{`to\d!DOWN,acc;`, "$0 $0", onResultSends(2), spec.Exact}, false},
		// Without its labels, the model may not wait for ever.
		{"a crash", "4 binary per-link --crash", change{`end_\d+:`, "", nil, spec.Exact}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			source := regexp.MustCompile(c.pattern).ReplaceAllString(promela(t, c.args), c.replacement)
			p, options := allReduce(c.args)
			for i := 0; c.steps != nil && i < len(p.Ranks); i++ {
				var edited program.Thread
				for _, step := range p.Ranks[i].Threads[0] {
					edited = append(edited, c.steps(step)...)
				}
				p.Ranks[i].Threads[0], p.Ranks[i].Scratch = edited, 1
			}
			options.Operator = c.operator
			ours := spec.Overall(testkit.Must(explore.Check(t.Context(), explore.Program{Program: p}, options)))
			want := map[bool]spec.Verdict{true: spec.Holds, false: spec.Violated}[c.holds]
			if theirs := compileVerifier(t, source, "-O0")(t); theirs != c.holds || ours != want {
				t.Errorf("SPIN passes it: %v; the explorer says %s; want %s from both", theirs, ours, want)
			}
		})
	}
}

// BenchmarkRatioExploreToSPIN times whole runs of explore against SPIN's search alone, without its
// compilation. With any arrival order the sizes differ, because SPIN cannot finish 32 ranks. With a
// fixed order SPIN is linear too, and 128 ranks is as many as its channels allow.
func BenchmarkRatioExploreToSPIN(b *testing.B) {
	explorer := buildCommand(b).with("explore", "--op", "allreduce", "--operator", "exact")
	anyOrder := explorer.with("--network", "mailbox", "--receive", "any")
	spinTimes := map[string]time.Duration{}
	for _, row := range []struct {
		name               string
		ours               commandLine
		spin, optimisation string
	}{
		{"any-order/binary-4096-to-binary-28", anyOrder.with("--tile", "4096", "--tiling", "fanout:2"),
			"28 binary mailbox", "-O2"},
		{"any-order/star-1024-to-binary-28", anyOrder.with("--tile", "1024"), "28 binary mailbox", "-O2"},
		// These searches have 510 states, and optimising them would take far longer than all the rest.
		{"fixed-order/binary-128", explorer.with("--tile", "128", "--tiling", "fanout:2"), "128 binary per-link", "-O0"},
		{"fixed-order/star-128", explorer.with("--tile", "128"), "128 star per-link", "-O0"},
	} {
		b.Run(row.name, func(b *testing.B) {
			if spinTimes[row.spin] == 0 {
				search := compileVerifier(b, promela(b, row.spin), row.optimisation)
				start := time.Now()
				if !search(b) {
					b.Fatal("SPIN finds an error")
				}
				spinTimes[row.spin] = time.Since(start)
			}
			for b.Loop() {
				row.ours.mustRun(b)
			}
			ours, theirs := b.Elapsed().Seconds()/float64(b.N), spinTimes[row.spin].Seconds()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours*1000, "ms")
			b.ReportMetric(theirs*1000, "baseline-ms")
			b.ReportMetric(ours/theirs, "x-spin")
		})
	}
}
