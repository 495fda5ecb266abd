package explore_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

func ExampleCheck() {
	tile, _ := model.RowMajor(2, 2)
	schedule, _ := tiling.Plan{Tile: tile, Tiling: tiling.Block{}}.Schedule()
	results, _ := explore.Check(context.Background(), explore.Schedule{Schedule: schedule}, explore.Options{Drops: 1})
	for _, result := range results {
		if result.Verdict == spec.Violated {
			fmt.Println(result.Law)
			for _, moment := range result.Figure.Sequence {
				fmt.Println(moment.Label)
			}
		}
	}
	// Output:
	// program/no-deadlock
	// rank 0 sends r0[0] to rank 2, and the network drops it
	// rank 0 sends r0[0] to rank 1
	// rank 1 receives r0[0] from rank 0 into output 0
}

func plan(tile, tilingName string) tiling.Plan {
	return tiling.Plan{Tile: testkit.Must(model.ParseTile(tile)), Tiling: testkit.Must(tiling.Parse(tilingName))}
}

func plain(op model.Op, tile, tilingName string, how program.Lowering) explore.Schedule {
	s := testkit.Must(plan(tile, tilingName).Schedule())
	if op.Inward() {
		s = s.Reverse()
	}
	s.Op = op
	return explore.Schedule{Schedule: s, Lowering: how}
}

func reliable(tile string, rounds int, without ...explore.Mechanism) explore.Reliable {
	return explore.Reliable{Plan: plan(tile, "block"), Rounds: rounds, Without: without}
}

func off(reductions ...explore.Reduction) []explore.Reduction { return reductions }

var anyOrder = program.Lowering{AnyOrder: true}

func TestStateCounts(t *testing.T) {
	star, exact, mailbox := plain(model.AllReduce, "6", "block", anyOrder), spec.Exact, explore.Mailbox
	for name, c := range map[string]struct {
		model   explore.Model
		options explore.Options
		states  int64
	}{
		"binary tree": {plain(model.AllReduce, "4096", "fanout:2", anyOrder),
			explore.Options{Operator: exact, Network: mailbox}, 20_477},
		"wide star": {plain(model.AllReduce, "1024", "block", anyOrder),
			explore.Options{Operator: exact, Network: mailbox}, 5_117},
		"star":               {star, explore.Options{Operator: exact, Network: mailbox}, 27},
		"star, no relax":     {star, explore.Options{Operator: exact, Network: mailbox, Off: off(explore.Relax)}, 128},
		"star, no fold":      {star, explore.Options{Operator: exact, Network: mailbox, Off: off(explore.Fold)}, 53},
		"star, no merge":     {star, explore.Options{Operator: exact, Network: mailbox, Off: off(explore.Merge)}, 1_857},
		"star, no reduction": {star, explore.Options{Operator: exact, Network: mailbox, Off: explore.Reductions()}, 11_864},
		// The root's copy, send and the other's receive, in the only order there is.
		"one message":  {plain(model.Broadcast, "2", "block", program.Lowering{}), explore.Options{Off: explore.Reductions()}, 4},
		"reliable 2x2": {reliable("2x2", 2), explore.Options{Crashes: 1, Drops: 1}, 215_534},
		"reliable 2x3": {reliable("2x3", 1), explore.Options{Crashes: 1}, 35_859},
	} {
		results := testkit.Must(explore.Check(t.Context(), c.model, c.options))
		if verdict := spec.Overall(results); verdict != spec.Holds || *results[0].States != c.states {
			t.Errorf("%s: %s in %d states, want it to hold in %d", name, verdict, *results[0].States, c.states)
		}
	}
}

func TestVerdicts(t *testing.T) {
	type laws = []spec.Law
	twice := program.Lowering{AnyOrder: true, Rounds: 2}
	untagged := func(s explore.Schedule) explore.Schedule {
		s.Untagged = true
		return s
	}
	cast, casts := plain(model.Broadcast, "2x2", "block", anyOrder), plain(model.Broadcast, "2x2", "block", twice)
	reduces := plain(model.Reduce, "3", "block", twice)
	for name, c := range map[string]struct {
		model   explore.Model
		options explore.Options
		broken  laws
	}{
		"a crash":     {cast, explore.Options{Crashes: 1}, laws{spec.ProgramDeadlock}},
		"a duplicate": {cast, explore.Options{Duplicates: 1}, laws{spec.ProgramLeftover}},
		"a duplicate, two rounds": {untagged(casts), explore.Options{Duplicates: 1},
			laws{spec.ProgramMatching, spec.ProgramLeftover, spec.DataResult, spec.ExploreAtMostOnce}},
		"tagged casts overtake": {casts, explore.Options{Network: explore.Unordered}, nil},
		"untagged casts overtake": {untagged(casts), explore.Options{Network: explore.Unordered},
			laws{spec.ProgramMatching, spec.DataResult}},
		"a child runs ahead, tagged": {reduces, explore.Options{Operator: spec.Exact}, nil},
		"a child runs ahead": {untagged(reduces), explore.Options{Operator: spec.Exact, Network: explore.Mailbox},
			laws{spec.ProgramMatching, spec.DataResult}},
		"float, any order":   {reduces, explore.Options{}, laws{spec.ExploreOneResult}},
		"float, one child":   {plain(model.AllReduce, "4", "fanout:1", anyOrder), explore.Options{}, nil},
		"ordered, any order": {reduces, explore.Options{Operator: spec.Ordered}, laws{spec.DataOrder}},
	} {
		if got := broken(testkit.Must(explore.Check(t.Context(), c.model, c.options))); !slices.Equal(got, c.broken) {
			t.Errorf("%s: breaks %v, want %v", name, got, c.broken)
		}
	}
}

// The gather goes wrong only if rank 8 is told to go, and sends, before rank 7 takes its very next step.
func TestRareOrderIsCaught(t *testing.T) {
	const ranks = 9
	b := program.NewBuilder("relay", model.Call{Op: model.Gather, Members: testkit.Must(model.RowMajor(ranks)), Count: 1})
	root := b.Thread(0)
	root.Copy(program.Output.At(0), program.Input.At(0), 1)
	for rank := model.Rank(1); rank < ranks; rank++ {
		root.Receive(program.AnyRank, program.Output.At(int(rank)), 1)
		member := b.Thread(rank)
		if rank > 1 {
			member.Receive(rank-1, program.Scratch.At(0), 0)
		}
		// Each sends its item and then tells the next to go, but rank 7 does it in the other order.
		if rank == 7 {
			member.Send(rank+1, program.Input.At(0), 0)
		}
		member.Send(0, program.Input.At(0), 1)
		if rank != 7 && rank+1 < ranks {
			member.Send(rank+1, program.Input.At(0), 0)
		}
	}
	m := explore.Program{Program: testkit.Must(b.Build())}
	results := testkit.Must(explore.Check(t.Context(), m, explore.Options{Network: explore.Mailbox}))
	at := slices.IndexFunc(results, func(r spec.Result) bool { return r.Verdict == spec.Violated })
	if at < 0 || !strings.HasPrefix(results[at].Message, "rank 0, output 7: has r8[0]") || results[at].Cases != 2 {
		t.Errorf("got %+v", results)
	}
}

func TestStandardAlgorithmsHold(t *testing.T) {
	for _, algorithm := range program.Algorithms() {
		p := testkit.Must(algorithm.Program(model.Call{Op: algorithm.Op, Members: testkit.Must(model.RowMajor(4)), Count: 4}))
		results := testkit.Must(explore.Check(t.Context(), explore.Program{Program: p}, explore.Options{}))
		if spec.Overall(results) != spec.Holds {
			t.Errorf("%s %s: %+v", algorithm.Name, algorithm.Op, results)
		}
	}
}

func TestEachMechanismIsNeeded(t *testing.T) {
	drop, crash := explore.Options{Drops: 1}, explore.Options{Crashes: 1}
	needs := map[explore.Mechanism]struct {
		rounds  int
		options explore.Options
		law     spec.Law
		moments int
	}{
		explore.SequenceNumbers:      {2, explore.Options{Network: explore.Unordered}, spec.ExploreInOrder, 3},
		explore.ReorderBuffer:        {2, drop, spec.ExploreInOrder, 3},
		explore.DuplicateSuppression: {1, explore.Options{Duplicates: 1}, spec.ExploreAtMostOnce, 5},
		explore.Acknowledgements:     {1, explore.Options{}, spec.ExploreSettles, 17},
		explore.Convergence:          {1, crash, spec.ExploreDelivered, 6},
		explore.Rerouting:            {1, crash, spec.ExploreDelivered, 4},
		explore.Timeouts:             {1, drop, spec.ExploreDelivered, 1},
		explore.Retention:            {1, drop, spec.ExploreDelivered, 2},
		explore.Handover:             {1, crash, spec.ExploreDelivered, 5},
	}
	for _, mechanism := range explore.Mechanisms() {
		need := needs[mechanism]
		need.options.Laws = testkit.Must(spec.NewFilter(string(need.law)))
		with := testkit.Must(explore.Check(t.Context(), reliable("2x2", need.rounds), need.options))[0]
		without := testkit.Must(explore.Check(t.Context(), reliable("2x2", need.rounds, mechanism), need.options))[0]
		if with.Verdict != spec.Holds || without.Verdict != spec.Violated {
			t.Fatalf("%s: %s with it, and %s without", mechanism, with.Verdict, without.Verdict)
		}
		story, shortest := without.Figure.Sequence, strings.Contains(string(without.Counterexample), `"shortest":true`)
		if len(story) != need.moments || !shortest {
			t.Errorf("%s: the story has %d moments, want the shortest, of %d: %v", mechanism, len(story), need.moments, story)
		}
	}
}

func TestReliableReducedAgreesWithUnreduced(t *testing.T) {
	for _, network := range []explore.Network{explore.FIFO, explore.Unordered} {
		for _, without := range append([][]explore.Mechanism{nil}, slices.Collect(slices.Chunk(explore.Mechanisms(), 1))...) {
			for m, options := range map[*explore.Reliable]explore.Options{
				new(reliable("2", 2, without...)): {Crashes: 1, Drops: 1},
				new(reliable("2", 1, without...)): {Crashes: 2, Duplicates: 1, EarlyTimeouts: 1},
				new(reliable("3", 1, without...)): {Crashes: 1, Drops: 1},
			} {
				options.Network = network
				if findings := testkit.Must(explore.CrossCheck(t.Context(), m, options)); len(findings) > 0 {
					t.Errorf("%+v, %+v: %v", m, options, findings)
				}
			}
		}
	}
}

func TestNoPassWithoutAWholeSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, result := range testkit.Must(explore.Check(ctx, reliable("2x2", 1), explore.Options{})) {
		if result.Verdict != spec.Inconclusive || !strings.Contains(result.Message, "after 1 state") {
			t.Errorf("%s: %s: %s", result.Law, result.Verdict, result.Message)
		}
	}
	stuck := plain(model.Broadcast, "3", "block", anyOrder)
	stuck.Schedule.Steps = []model.Step{{From: 1, To: 2}, {From: 2, To: 1}}
	only := explore.Options{Laws: testkit.Must(spec.NewFilter("data/contributions"))}
	if got := spec.Overall(testkit.Must(explore.Check(t.Context(), stuck, only))); got != spec.Inconclusive {
		t.Errorf("the data of a program that never finishes: %s", got)
	}
}

func TestReplayOfAHarmlessRunIsNoPass(t *testing.T) {
	m := plain(model.Broadcast, "2", "block", anyOrder)
	noMoves := json.RawMessage(`{"law":"program/no-deadlock","runs":[""]}`)
	result, err := explore.Replay(t.Context(), m, explore.Options{}, noMoves)
	if err != nil || result.Verdict != spec.Inconclusive {
		t.Errorf("got %s, %v", result.Verdict, err)
	}
}
