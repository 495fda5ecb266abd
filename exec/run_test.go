package exec_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/exec"
	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/linearizability"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

var ops = []model.Op{model.Broadcast, model.Scatter, model.Gather, model.Reduce, model.AllReduce}

func planned(tile string, down ...model.Rank) model.Schedule {
	plan := tiling.Plan{Tile: testkit.Must(model.ParseTile(tile)), Tiling: tiling.Bisection{}, Down: model.Ranks(down...)}
	return testkit.Must(plan.Schedule())
}

// sums returns rounds whose inputs all differ.
func sums(op model.Op, s model.Schedule, rounds int) []exec.Collective[int] {
	calls, next := make([]exec.Collective[int], rounds), 0
	for round := range calls {
		calls[round] = exec.Collective[int]{Op: op, Inputs: map[model.Rank]int{}, Combine: func(a, b int) int { return a + b }}
		for rank := range s.Live() {
			next++
			calls[round].Inputs[rank] = next
		}
	}
	return calls
}

func judged(trace *model.Trace) spec.Findings {
	findings, _ := traces.Audit(*trace)
	linear, _ := linearizability.Check(context.Background(), *trace)
	return append(findings, linear...)
}

func ExampleRunRounds() {
	tile, _ := model.ParseTile("2x2")
	schedule, _ := tiling.Plan{Tile: tile, Tiling: tiling.Block{}, Down: model.Ranks(0)}.Schedule()
	add := func(a, b int) int { return a + b }
	outcome, err := exec.RunRounds(context.Background(), schedule, []exec.Collective[int]{
		{Op: model.AllReduce, Inputs: map[model.Rank]int{1: 1, 2: 2, 3: 3}, Combine: add},
		{Op: model.AllReduce, Inputs: map[model.Rank]int{1: 10, 2: 20, 3: 30}, Combine: add},
	}, exec.Options{Seed: 7, Trace: true, Combine: model.Sum})
	findings, _ := traces.Audit(*outcome.Trace)
	fmt.Println(outcome.Results, err, findings.Verdict())
	// Output: [[{1 6} {2 6} {3 6}] [{1 60} {2 60} {3 60}]] <nil> holds
}

func TestActorsReproduceTheVectors(t *testing.T) {
	for _, v := range testkit.Vectors[vector](t, "tile/collectives.jsonl") {
		c, schedule := v.call()
		result, err := c.Run(t.Context(), schedule)
		v.check(t, result, err)
	}
}

func TestAThousandCorrectRunsRaiseNoAlarm(t *testing.T) {
	schedules, roundsMet := []model.Schedule{planned("7"), planned("2x3", 0), planned("2x2x2:16x4x1+3", 7), planned("1")}, false
	for seed := range uint64(1000) {
		s := schedules[seed%4]
		calls := sums(ops[seed%5], s, 3)
		for i := range calls {
			calls[i].InRankOrder = seed%3 == 0
		}
		outcome, err := exec.RunRounds(t.Context(), s, calls, exec.Options{Seed: seed, Trace: true, Combine: model.Sum})
		if err != nil {
			t.Fatal(err)
		}
		if findings := judged(outcome.Trace); len(findings) > 0 {
			t.Fatalf("seed %d: %v", seed, findings)
		}
		for round, call := range calls {
			if want := testkit.Must(call.Interpret(s)); !slices.Equal(outcome.Results[round], want) {
				t.Fatalf("seed %d: got %v, want %v", seed, outcome.Results[round], want)
			}
		}
		events := outcome.Trace.Events
		for i, e := range events[1:] {
			roundsMet = roundsMet || e.Rank == events[i].Rank && e.Round < events[i].Round
		}
	}
	if !roundsMet {
		t.Error("no member ever received a message from a round ahead of its own")
	}
}

func TestEachFaultIsCaught(t *testing.T) {
	want := map[exec.Fault]string{
		exec.FaultDuplicate: "trace/messages duplicate", exec.FaultLoss: "trace/messages lost",
		exec.FaultSwap: "trace/result wrong", exec.FaultCountTwice: "trace/result wrong", exec.FaultNoWait: "trace/result wrong",
		exec.FaultStale: "trace/result wrong", exec.FaultFinishTwice: "trace/finish-once twice", exec.FaultEarly: "linear/round too-early",
	}
	s := planned("7")
	for _, op := range ops {
		for _, fault := range exec.Faults(op) {
			for seed := range uint64(12) {
				options := exec.Options{Seed: seed, Trace: true, Combine: model.Sum, Fault: fault}
				outcome, err := exec.RunRounds(t.Context(), s, sums(op, s, 3), options)
				if _, stuck := errors.AsType[*exec.StuckError](err); stuck != (fault == exec.FaultLoss) {
					t.Fatalf("%s, %s: %v", op, fault, err)
				}
				findings := judged(outcome.Trace)
				caught := slices.ContainsFunc(findings, func(f spec.Finding) bool { return fmt.Sprint(f.Law, " ", f.Kind) == want[fault] })
				// A result that is too early by the clock breaks happens-before as well.
				findings = slices.DeleteFunc(findings, func(f spec.Finding) bool { return f.Law == spec.TraceHappensBefore })
				if !caught || fault == exec.FaultEarly && len(findings) > 1 {
					t.Fatalf("%s, %s, seed %d: %v", op, fault, seed, findings)
				}
			}
		}
	}
}

func TestAScatterCarriesOnlyTheSubtree(t *testing.T) {
	s := planned("4")
	outcome := testkit.Must(exec.RunRounds(t.Context(), s, sums(model.Scatter, s, 1), exec.Options{Trace: true}))
	got := map[model.Rank]model.Value{}
	for _, e := range outcome.Trace.Events {
		if e.Action == model.Send {
			got[e.Peer] = e.Value
		}
	}
	if !reflect.DeepEqual(got, map[model.Rank]model.Value{1: "[[1,2]]", 2: "[[2,3],[3,4]]", 3: "[[3,4]]"}) {
		t.Error(got)
	}
}

func TestBadCallsAreRefusedByBothExecutors(t *testing.T) {
	steps := func(down model.Rank, pairs ...model.Rank) model.Schedule {
		s := planned("4", down)
		s.Entries, s.Steps = []model.Rank{0}, nil
		for pair := range slices.Chunk(pairs, 2) {
			s.Steps = append(s.Steps, model.Step{From: pair[0], To: pair[1]})
		}
		return s
	}
	for _, c := range []struct {
		op       model.Op
		schedule model.Schedule
		want     string
	}{
		{model.Broadcast, steps(3, 1, 2, 2, 1), "rank 1 waits for rank 2 (both are cut off from rank 0) and rank 2 waits for rank 1"},
		{model.Broadcast, steps(3, 0, 1, 3, 2), "rank 2 waits for rank 3 (rank 3 is down)"},
		{model.Scatter, steps(3, 0, 1), "rank 2 waits for rank 0 (no step joins them)"},
		{model.Reduce, steps(3, 0, 1, 0, 3, 3, 2), "rank 0 waits for rank 3 (rank 3 is down) and rank 0 waits for rank 2 (rank 3, its relay, is down)"},
		{model.Gather, steps(3, 0, 1, 0, 2, 2, 9), "rank 2 waits for rank 9 (rank 9 is not a member)"},
		{model.Broadcast, steps(3, 0, 1, 0, 2, 0, 3), "a step joins ranks 0 and 3, but rank 3 is down"},
		{model.Reduce, steps(3, 0, 1, 0, 2, 1, 2), "they reach rank 2 twice"},
		{model.Reduce, steps(0), "the root cannot take part: rank 0 is down"},
		{model.Reduce, planned("1", 0), "every member is down"},
		{model.Reduce, planned("5"), "there is no input for rank 4"},
		{"scan", planned("4"), `"scan" is not broadcast`},
	} {
		call := sums(c.op, planned("4"), 1)[0]
		_, pure := call.Interpret(c.schedule)
		_, actors := call.Run(t.Context(), c.schedule)
		if pure == nil || !strings.Contains(pure.Error(), c.want) || fmt.Sprint(actors) != pure.Error() {
			t.Errorf("%s over %v: got %v and %v, want %s", c.op, c.schedule.Steps, pure, actors, c.want)
		}
	}
}

func TestATraceHoldsOneKindOfCollective(t *testing.T) {
	s := planned("2")
	mixed := slices.Concat(sums(model.Reduce, s, 1), sums(model.Gather, s, 1))
	_, err := exec.RunRounds(t.Context(), s, mixed, exec.Options{Trace: true})
	if !strings.HasPrefix(fmt.Sprint(err), "round 1: it differs from round 0") {
		t.Error(err)
	}
}

// A bubble fails if a goroutine is left in it, so these also show that none leaks.
func TestARunThatFailsStopsEveryActor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := planned("4x4")
		call := sums(model.AllReduce, s, 1)[0]
		call.Combine = func(int, int) int { panic(io.EOF) }
		_, pure := call.Interpret(s)
		_, actors := call.Run(t.Context(), s)
		for _, err := range []error{pure, actors} {
			if _, ok := errors.AsType[*exec.PanicError](err); !ok || !errors.Is(err, io.EOF) {
				t.Errorf("a panic gives %v", err)
			}
		}

		call.Combine = func(int, int) int { runtime.Goexit(); return 0 }
		if _, err := call.Run(t.Context(), s); err == nil || !strings.Contains(err.Error(), "Goexit") {
			t.Errorf("Goexit gives %v", err)
		}

		ctx, cancel := context.WithCancel(t.Context())
		call.Combine = func(int, int) int { cancel(); return 0 }
		outcome, err := exec.RunRounds(ctx, s, []exec.Collective[int]{call, call}, exec.Options{Trace: true})
		if !errors.Is(err, context.Canceled) || outcome.Trace.Closed || outcome.Results != nil {
			t.Errorf("a cancelled run gives %v", err)
		}

		unwritable := []exec.Collective[func()]{{Op: model.Broadcast, Inputs: map[model.Rank]func(){0: cancel}}}
		if _, err := exec.RunRounds(t.Context(), s, unwritable, exec.Options{}); err != nil {
			t.Error(err)
		}
		if _, err := exec.RunRounds(t.Context(), s, unwritable, exec.Options{Trace: true}); !strings.Contains(fmt.Sprint(err), "rank 0 has a value") {
			t.Errorf("a value without a JSON form gives %v", err)
		}
	})
}

// mesh is a state machine. Its model is what each rank should hold, worked out without any tree.
type mesh struct {
	whole, view model.Tile
	down        []model.Rank
	held, want  map[model.Rank]int
}

func (m *mesh) Slice(t *rapid.T) {
	if m.view.Dims() == 0 {
		t.Skip()
	}
	dim := rapid.IntRange(0, m.view.Dims()-1).Draw(t, "dim")
	size := m.view.Sizes()[dim]
	m.view = testkit.Must(m.view.Select(dim, rapid.IntRange(0, size-1).Draw(t, "begin"), size, rapid.IntRange(1, 2).Draw(t, "step")))
}

func (m *mesh) Widen(*rapid.T) { m.view = m.whole }

func (m *mesh) Fail(t *rapid.T) {
	m.down = append(m.down, rapid.SampledFrom(slices.Collect(m.whole.All())).Draw(t, "rank"))
}

// Cast runs a few rounds of mixed collectives back to back, on what the ranks hold.
func (m *mesh) Cast(t *rapid.T) {
	down := slices.DeleteFunc(slices.Clone(m.down), func(rank model.Rank) bool { return !model.Group{Members: m.view}.Has(rank) })
	s := testkit.Must(tiling.Plan{Tile: m.view, Tiling: gen.Tilings().Draw(t, "tiling"), Down: model.Ranks(down...)}.Schedule())
	root, ok := s.FirstLive()
	if !ok {
		t.Skip()
	}
	const modulus = 1_000_003
	var calls []exec.Collective[int]
	for round, op := range rapid.SliceOfN(rapid.SampledFrom(ops), 1, 4).Draw(t, "ops") {
		inputs, total := map[model.Rank]int{}, 0
		for rank := range s.Live() {
			inputs[rank] = (m.held[rank] + int(rank%modulus)*(round+1)) % modulus
			total = (total + inputs[rank]) % modulus
		}
		for rank := range s.Live() {
			if op != model.Reduce || rank == root {
				m.want[rank] += map[model.Op]int{
					model.Broadcast: inputs[root], model.Scatter: inputs[rank], model.Gather: inputs[rank], model.Reduce: total, model.AllReduce: total,
				}[op]
			}
		}
		calls = append(calls, exec.Collective[int]{Op: op, Inputs: inputs, Combine: func(a, b int) int { return (a + b) % modulus }})
	}
	outcome, err := exec.RunRounds(context.Background(), s, calls, exec.Options{Seed: rapid.Uint64().Draw(t, "seed")})
	if err != nil {
		t.Fatal(err)
	}
	for _, item := range slices.Concat(outcome.Results...) {
		m.held[item.Rank] += item.Value
	}
}

func (m *mesh) Check(t *rapid.T) {
	if !reflect.DeepEqual(m.held, m.want) {
		t.Fatalf("the ranks hold %v, want %v", m.held, m.want)
	}
}

func TestCastsSlicesAndFailuresMix(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		tile := gen.Tiles(32).Draw(t, "tile")
		t.Repeat(rapid.StateMachineActions(&mesh{whole: tile, view: tile, held: map[model.Rank]int{}, want: map[model.Rank]int{}}))
	})
}
