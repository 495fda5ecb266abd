package tiling_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

func ExamplePlan() {
	tile, _ := model.ParseTile("2x4")
	schedule, _ := tiling.Plan{Tile: tile, Tiling: tiling.Block{}, Down: model.Ranks(0, 4)}.Schedule()
	fmt.Println(schedule.Steps)
	// Output: [1→5 1→2 1→3 5→6 5→7]
}

func TestSchedulesMatchTheVectors(t *testing.T) {
	type vector struct {
		gen.Cast
		Ingress *model.Rank
		Steps   []model.Step
	}
	for _, v := range testkit.Vectors[vector](t, "tile/schedules.jsonl") {
		got := testkit.Must(v.Plan().Schedule())
		ingress, ok := got.Ingress()
		if !slices.Equal(got.Steps, v.Steps) || ok != (v.Ingress != nil) || ok && ingress != *v.Ingress {
			t.Fatalf("%v: got %v from %v, want %v", v.Cast, got.Steps, got.Entries, v.Steps)
		}
	}
}

// plainSteps routes by the definition, over a built tree of tiles.
func plainSteps(p tiling.Plan) []model.Step {
	elect := func(tile model.Tile) (model.Rank, bool) {
		live := slices.Collect(model.Group{Members: tile, Down: p.Down}.Live())
		switch {
		case len(live) == 0:
			return 0, false
		case p.Root != nil && slices.Contains(live, *p.Root):
			return *p.Root, true
		case p.Priority != nil:
			return slices.MinFunc(live, func(a, b model.Rank) int { return int(p.Priority(a) - p.Priority(b)) }), true
		}
		return live[0], true
	}
	steps := []model.Step{}
	pending := []*model.Tree[model.Tile]{tiling.Sends(tiling.Contract(testkit.Must(tiling.Decompose(p.Tile, p.Tiling))))}
	for len(pending) > 0 {
		node := pending[0]
		if p.Order == tiling.DFS {
			pending = slices.Concat(node.Children, pending[1:])
		} else {
			pending = slices.Concat(pending[1:], node.Children)
		}
		from, _ := elect(node.Value)
		alone := &model.Tree[model.Tile]{Value: testkit.Must(model.NewTile(node.Value.Root(), nil, nil))}
		for _, child := range append(slices.Clone(node.Children), alone) {
			if to, ok := elect(child.Value); ok && to != from {
				steps = append(steps, model.Step{From: from, To: to})
			}
		}
	}
	return steps
}

// lastFirst halves the last active dimension, so its children are not runs in coordinate order.
type lastFirst struct{}

func (lastFirst) Split(sizes []int) model.Split {
	slices.Reverse(sizes)
	split := tiling.Bisection{}.Split(sizes)
	run := &split.Siblings[0]
	run.Dim = len(sizes) - 1 - run.Dim
	for _, values := range [][]int{run.First.Start, run.First.Sizes, split.Anchor.Sizes} {
		slices.Reverse(values)
	}
	return split
}

func TestRouterAgreesWithThePlainDefinition(t *testing.T) {
	casts := gen.Casts(80)
	for seed := range 1500 {
		plan := casts.Example(seed).Plan()
		if seed%2 == 0 {
			plan.Tiling = lastFirst{}
		}
		got := testkit.Must(plan.Schedule())
		if want := plainSteps(plan); !slices.Equal(got.Steps, want) {
			t.Fatalf("%v by %T: got %v, want %v", casts.Example(seed), plan.Tiling, got.Steps, want)
		}
		if findings := cast.Contract(got, cast.Ordered); findings != nil {
			t.Fatal(findings)
		}
	}
}

func TestStepsStopWhenAsked(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		plan := gen.Casts(40).Draw(t, "cast").Plan()
		all := testkit.Must(plan.Schedule()).Steps
		for stop := range all {
			var got []model.Step
			for step := range testkit.Must(tiling.NewRouter(plan)).Steps {
				got = append(got, step)
				if len(got) > stop {
					break
				}
			}
			if !slices.Equal(got, all[:stop+1]) {
				t.Fatalf("got %v, want a prefix of %v", got, all)
			}
		}
	})
}

func TestADeepChainStreams(t *testing.T) {
	length := 1_000_000
	if testing.Short() {
		length = 20_000
	}
	tile := testkit.Must(model.RowMajor(length, 2))
	router := testkit.Must(tiling.NewRouter(tiling.Plan{Tile: tile, Tiling: tiling.Fanout(2), Order: tiling.DFS}))
	if got := proof.Measure(tile, router.Steps); got.Depth != length || got.FanOut != 2 {
		t.Errorf("got %+v", got)
	}
}

type stuck struct{}

func (stuck) Split(sizes []int) model.Split {
	return model.Split{Anchor: model.Box{Start: make(model.Point, len(sizes)), Sizes: sizes}}
}

func TestBadPlansAreRefused(t *testing.T) {
	tile := testkit.Must(model.RowMajor(4))
	for name, plan := range map[string]tiling.Plan{
		"no tiling":     {Tile: tile},
		"no progress":   {Tile: tile, Tiling: stuck{}},
		"bad order":     {Tile: tile, Tiling: tiling.Block{}, Order: "up"},
		"foreign down":  {Tile: tile, Tiling: tiling.Block{}, Down: model.Ranks(4)},
		"foreign root":  {Tile: tile, Tiling: tiling.Block{}, Root: new(model.Rank(4))},
		"root is down":  {Tile: tile, Tiling: tiling.Block{}, Root: new(model.Rank(1)), Down: model.Ranks(1)},
		"past the 2^28": {Tile: testkit.Must(model.RowMajor(1<<28 + 1)), Tiling: tiling.Block{}},
	} {
		if _, err := plan.Schedule(); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func ExampleJagged() {
	plan, _ := tiling.Jagged(model.Ranks(3, 5, 11, 13), tiling.Bisection{})
	schedule, _ := plan.Schedule()
	fmt.Println(plan.Tile, plan.Down, schedule.Steps)
	// Output: 6:2+3 7,9 [3→11 3→5 11→13]
}
