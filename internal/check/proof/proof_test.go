package proof

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

type splitFunc func(sizes []int) model.Split

func (f splitFunc) Split(sizes []int) model.Split { return f(sizes) }

// columnsFirst is block on the last active dimension, so its children are not stretches.
var columnsFirst splitFunc = func(sizes []int) model.Split {
	d := len(sizes) - 1
	for sizes[d] == 1 {
		d--
	}
	anchor := model.Box{Start: make(model.Point, len(sizes)), Sizes: slices.Clone(sizes)}
	anchor.Sizes[d] = 1
	first := model.Box{Start: make(model.Point, len(sizes)), Sizes: anchor.Sizes}
	first.Start[d] = 1
	return model.Split{Siblings: []model.Run{{First: first, Dim: d, Count: sizes[d] - 1}}, Anchor: anchor}
}

// edited changes the answers of another tiling.
func edited(base model.Tiling, edit func(sizes []int, split *model.Split)) splitFunc {
	return func(sizes []int) model.Split {
		split := base.Split(sizes)
		edit(sizes, &split)
		return split
	}
}

func mustProve(t *testing.T, cut model.Tiling, tile model.Tile) *Proof {
	t.Helper()
	proof, findings := Prove(t.Context(), cut, tile, DefaultMaxShapes)
	if findings != nil {
		t.Fatalf("%v on %v: %v", cut, tile, findings)
	}
	return proof
}

// enumerateFigures routes a plan under every failure set that spares its root, and checks each schedule.
func enumerateFigures(t *testing.T, plan tiling.Plan) (faultFree Extent, worst int) {
	router := testkit.Must(tiling.NewRouter(plan))
	faultFree = Measure(plan.Tile, router.Steps)
	var watch cast.Watch
	for down := range gen.FailureSets(plan.Tile) {
		if router.SetDown(down) != nil || down.Len() == plan.Tile.Len() {
			continue
		}
		ingress, _ := router.Ingress()
		watch.Start(model.Group{Members: plan.Tile, Down: down}, ingress)
		router.Steps(watch.Step)
		if !watch.Holds() {
			t.Fatalf("%+v was proved, but fails with %v down", plan, down)
		}
		worst = max(worst, Measure(plan.Tile, router.Steps).FanOut)
	}
	return faultFree, worst
}

func sendsOf(rank model.Rank, plan tiling.Plan, prefix int) int {
	for index := range model.Index(prefix) {
		if down := plan.Tile.RankAt(index); plan.Root == nil || down != *plan.Root {
			plan.Down.Add(down)
		}
	}
	steps := testkit.Must(plan.Schedule()).Steps
	return len(slices.DeleteFunc(steps, func(step model.Step) bool { return step.From != rank }))
}

func compareFigures(t *testing.T, plan tiling.Plan, got Figures, faultFree Extent, worst int) {
	t.Helper()
	switch {
	case got.Depth != faultFree.Depth || got.FanOut != faultFree.FanOut || sendsOf(got.Busiest, plan, 0) != got.FanOut:
	case !got.Exact && got.WorstFanOut >= worst:
		return
	case got.WorstFanOut == worst && sendsOf(got.WorstSender, plan, got.WorstPrefix) == worst &&
		(got.WorstPrefix == 0) == (worst == got.FanOut && sendsOf(got.WorstSender, plan, 0) == worst):
		return
	}
	t.Fatalf("%v by %v, root %v: proved %+v, enumerated %+v and worst %d",
		plan.Tile, plan.Tiling, plan.Root, got, faultFree, worst)
}

func provedTilings() []model.Tiling {
	backwards := edited(tiling.Fanout(3), func(_ []int, split *model.Split) { slices.Reverse(split.Siblings) })
	return []model.Tiling{tiling.Block{}, tiling.Bisection{}, tiling.Fanout(1), tiling.Fanout(2), tiling.Fanout(3),
		tiling.Fanout(8), backwards, columnsFirst}
}

func TestProofMatchesEveryFailureSet(t *testing.T) {
	for tile := range gen.Shapes(10) {
		for i, cut := range provedTilings() {
			plan, proof := tiling.Plan{Tile: tile, Tiling: cut}, mustProve(t, cut, tile)
			faultFree, worst := enumerateFigures(t, plan)
			compareFigures(t, plan, proof.Figures(), faultFree, worst)
			if exact := i < len(provedTilings())-1 || activeDims(tile.Sizes()) < 2; proof.Figures().Exact != exact {
				t.Fatalf("%v by %v: Exact should be %v", tile, cut, exact)
			}
			anyPriority := 0
			for root := range tile.All() {
				if tile.Len() > 8 {
					break
				}
				plan.Root = &root
				faultFree, worst = enumerateFigures(t, plan)
				compareFigures(t, plan, testkit.Must(proof.FiguresFrom(root)), faultFree, worst)
				anyPriority = max(anyPriority, worst)
			}
			if got := proof.Figures().AnyPriorityFanOut; tile.Len() <= 8 && got != anyPriority {
				t.Fatalf("%v by %v: any priority gives %d, proved %d", tile, cut, anyPriority, got)
			}
		}
	}
}

func TestProofMatchesEveryPrefixOfLargerTiles(t *testing.T) {
	for _, text := range []string{"37", "5x7:1x5+3", "3x1x4x3:100x7x20x2", "13x2"} {
		tile := testkit.Must(model.ParseTile(text))
		for _, cut := range provedTilings() {
			proof := mustProve(t, cut, tile)
			check := func(root *model.Rank, got Figures) {
				plan, worst, first := tiling.Plan{Tile: tile, Tiling: cut, Root: root}, 0, 0
				if root != nil {
					worst = sendsOf(*root, plan, 0)
				}
				for prefix := range tile.Len() {
					if sends := sendsOf(tile.RankAt(model.Index(prefix)), plan, prefix); sends > worst {
						worst, first = sends, prefix
					}
				}
				faultFree := Measure(tile, slices.Values(testkit.Must(plan.Schedule()).Steps))
				compareFigures(t, plan, got, faultFree, worst)
				if got.Exact && root == nil && got.WorstPrefix != first {
					t.Errorf("%v by %v: the shortest worst prefix is %d, proved %+v", tile, cut, first, got)
				}
			}
			check(nil, proof.Figures())
			for root := range tile.All() {
				check(&root, testkit.Must(proof.FiguresFrom(root)))
			}
		}
	}
}

func TestFaultyTilingsAreRefused(t *testing.T) {
	sibling := func(edit func(*model.Run)) model.Tiling {
		return edited(tiling.Block{}, func(_ []int, split *model.Split) { edit(&split.Siblings[0]) })
	}
	calls, scratch := 0, make([]int, 1)
	for name, c := range map[string]struct {
		cut        model.Tiling
		tile, want string
	}{
		"one too few": {sibling(func(r *model.Run) { r.Count-- }), "9", "cover: in shape 9, there is a gap: no child holds [8:9]"},
		"one too many": {sibling(func(r *model.Run) { r.Count++ }), "9",
			"inclusion: in shape 9, the run of 9 from [1:2] along dimension 0 reaches outside it"},
		"negative": {sibling(func(r *model.Run) { r.First.Start[0] = -1 }), "2",
			"inclusion: in shape 2, the child [-1:0] reaches outside it"},
		"overflowing": {sibling(func(r *model.Run) { r.Count, r.First.Sizes[0] = 1<<62+1, 4 }), "5",
			"inclusion: in shape 5, the run of 4611686018427387905 from [1:5] along dimension 0 reaches outside it"},
		"empty run": {sibling(func(r *model.Run) { r.Count = 0 }), "2", "inclusion: in shape 2, the run from [1:2] has a count of 0"},
		"empty box": {sibling(func(r *model.Run) { r.First.Sizes[0] = 0 }), "2", "inclusion: in shape 2, the child [1:1] is empty"},
		"late dimension": {sibling(func(r *model.Run) { r.Dim = 1 }), "2",
			"inclusion: in shape 2, the run from [1:2] lies along dimension 1, which does not exist"},
		"early dimension": {sibling(func(r *model.Run) { r.Dim = -1 }), "2",
			"inclusion: in shape 2, the run from [1:2] lies along dimension -1, which does not exist"},
		"no start": {sibling(func(r *model.Run) { r.First.Start = nil }), "2",
			"inclusion: in shape 2, a child has the start [] and the sizes [1], but each needs one number for each dimension"},
		"no sizes": {sibling(func(r *model.Run) { r.First.Sizes = nil }), "2",
			"inclusion: in shape 2, a child has the start [1] and the sizes [], but each needs one number for each dimension"},
		"overlap that hides a gap": {edited(tiling.Fanout(2), func(sizes []int, s *model.Split) {
			if sizes[0] == 6 {
				s.Siblings[1].First.Start[0]--
			}
		}), "6", "cover: in shape 6, the children in [1:4] and in [3:5] overlap at [3:4]"},
		"odd sizes lose one": {cutAt(func(n int) (a, b, c, d int) { return 0, n / 2, (n + 1) / 2, n }), "1000000",
			"cover: in shape 3, there is a gap: no child holds [1:2]"},
		"wrong only above 2^32": {edited(tiling.Bisection{}, func(sizes []int, s *model.Split) {
			if geometry.Volume(sizes) > 1<<32 {
				s.Siblings[0].First.Sizes[1]--
			}
		}), "131072x65536", "cover: in shape 131072x65536, there is a gap: no child holds [65536:131072, 65535:65536]"},
		"no progress": {splitFunc(func(sizes []int) model.Split {
			return model.Split{Anchor: model.Box{Start: model.Point{0}, Sizes: sizes}}
		}), "7", "progress: in shape 7, a child is the whole shape"},
		"swapped": {cutAt(func(n int) (a, b, c, d int) { return n / 2, n, 0, n / 2 }), "4",
			"anchor: in shape 2, the sibling [0:1] holds the root; in shape 2, the anchor [1:2] does not hold the root"},
		"panics": {edited(tiling.Bisection{}, func(sizes []int, _ *model.Split) {
			if sizes[0] < 5 {
				panic("too small")
			}
		}), "14", "pure: in shape 3, the tiling panics: too small"},
		"fickle": {splitFunc(func(sizes []int) model.Split {
			calls++
			return tiling.Fanout(calls).Split(sizes)
		}), "3", "pure: in shape 3, the tiling answers differently when it is asked again"},
		"reuses its slices": {edited(tiling.Bisection{}, func(_ []int, s *model.Split) {
			s.Anchor.Sizes = append(scratch[:0], s.Anchor.Sizes...)
		}), "4", "pure: in shape 2, the tiling later changes its answer: it reuses its slices"},
		"changes its argument": {edited(tiling.Block{}, func(sizes []int, _ *model.Split) { sizes[0] = 1 }), "4",
			"pure: in shape 4, the tiling changes the sizes that it is given"},
	} {
		proof, findings := Prove(t.Context(), c.cut, testkit.Must(model.ParseTile(c.tile)), DefaultMaxShapes)
		if proof != nil {
			t.Errorf("%s: it was proved", name)
			continue
		}
		if got := fmt.Sprint(findings[0].Law, ": ", findings); got != "tiling/"+c.want+"; so there is no proof of the other laws" {
			t.Errorf("%s: got %s", name, got)
		}
		for _, result := range findings.Results(Laws(), spec.Result{}) {
			broken := result.Law == findings[0].Law || result.Law == spec.TilingCover && strings.HasPrefix(c.want, "inclusion")
			if want := map[bool]spec.Verdict{true: spec.Violated, false: spec.Inconclusive}[broken]; result.Verdict != want {
				t.Errorf("%s: %s is %s, want %s", name, result.Law, result.Verdict, want)
			}
		}
	}
}

func TestASpentBudgetIsNoProof(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	singles := splitFunc(func(sizes []int) model.Split {
		split := tiling.Block{}.Split(sizes)
		split.Siblings = nil
		for i := 1; i < sizes[0]; i++ {
			split.Siblings = append(split.Siblings, model.Run{First: model.Box{Start: model.Point{i, 0}, Sizes: []int{1, 1}}, Count: 1})
		}
		return split
	})
	for _, c := range []struct {
		ctx                context.Context
		cut                model.Tiling
		members, maxShapes int
		want               string
	}{
		{t.Context(), tiling.Fanout(1), 9, 9, ""},
		{t.Context(), tiling.Fanout(1), 9, 1<<63 - 1, ""},
		{t.Context(), tiling.Fanout(1), 10, 9, "10x1 has more distinct shapes than the budget of 9"},
		{t.Context(), singles, 32, 2, ""},
		{t.Context(), singles, 33, 2, "the shapes of 33x1 have more runs of children than a budget of 2 shapes allows"},
		{stopped, singles, 32, 2, "context canceled before every shape was checked"},
	} {
		proof, findings := Prove(c.ctx, c.cut, testkit.Must(model.RowMajor(c.members, 1)), c.maxShapes)
		if findings.String() != c.want || (proof == nil) != (c.want != "") {
			t.Errorf("got %v and %q, want %q", proof, findings, c.want)
		}
		for _, law := range Laws() {
			if against := findings.Against(law); c.want != "" && (against.Verdict() != spec.Inconclusive || len(against) != 1) {
				t.Errorf("%q: %s has %v", c.want, law, against)
			}
		}
	}
}

func TestProofLawsAndForeignRoots(t *testing.T) {
	want := "[tiling/inclusion tiling/cover tiling/progress tiling/anchor tiling/pure cast/ingress cast/members-only " +
		"cast/live-only cast/exactly-once cast/reachable cast/causal cast/converge]"
	if got := fmt.Sprint(Laws()); got != want {
		t.Errorf("got %s", got)
	}
	proof := mustProve(t, tiling.Block{}, model.Tile{})
	if got := proof.Figures(); !reflect.DeepEqual(got, Figures{Exact: true}) || proof.Shapes != 1 {
		t.Errorf("a tile of no dimensions has %+v", got)
	}
	if _, err := proof.FiguresFrom(1); fmt.Sprint(err) != "the root, rank 1, is not a member of []" {
		t.Errorf("got %v", err)
	}
}
