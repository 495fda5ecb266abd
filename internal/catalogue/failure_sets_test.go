package catalogue

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// plainRoute is the oracle's router: it builds the tree of tiles, and walks it level by level.
func plainRoute(c gen.Cast, down map[model.Rank]bool) (entries []model.Rank, steps []model.Step) {
	firstLive := func(tile model.Tile) (model.Rank, bool) {
		for rank := range tile.All() {
			if !down[rank] {
				return rank, true
			}
		}
		return 0, false
	}
	tree := tiling.Sends(tiling.Contract(testkit.Must(tiling.Decompose(c.Tile, c.Tiling.Tiling))))
	for queue := []*model.Tree[model.Tile]{tree}; len(queue) > 0; queue = append(queue[1:], queue[0].Children...) {
		from, _ := firstLive(queue[0].Value)
		for _, child := range queue[0].Children {
			if to, live := firstLive(child.Value); live && to != from {
				steps = append(steps, model.Step{From: from, To: to})
			}
		}
	}
	if ingress, live := firstLive(c.Tile); live {
		entries = append(entries, ingress)
	}
	return entries, steps
}

// plainLawful is the oracle's checker.
func plainLawful(tile model.Tile, down map[model.Rank]bool, entries []model.Rank, steps []model.Step) bool {
	received := map[model.Rank]int{}
	for _, entry := range entries {
		received[entry]++
	}
	for _, step := range steps {
		if received[step.From] == 0 {
			return false
		}
		received[step.To]++
	}
	for rank := range tile.All() {
		if !down[rank] && received[rank] != 1 {
			return false
		}
	}
	return len(entries)+len(steps) == tile.Len()-len(down)
}

func asMap(set model.RankSet) map[model.Rank]bool {
	ranks := map[model.Rank]bool{}
	for rank := range set.All() {
		ranks[rank] = true
	}
	return ranks
}

func castOf(tile string, cut model.Tiling) gen.Cast {
	return gen.Cast{Tile: testkit.Must(model.ParseTile(tile)), Tiling: gen.Named{Tiling: cut}}
}

// sweepFailureSets returns how many failure sets passed, or 0 if any failed.
func sweepFailureSets(c gen.Cast) int64 {
	var tally sweep.Tally
	everyFailureSet([]gen.Cast{c}, []spec.Law{spec.CastReachable}, streamsLawfully).Run(context.Background(), 0, 0, &tally)
	if tally.Results != nil {
		return 0
	}
	return tally.Cases
}

func TestStreamingAgreesWithThePlainOracle(t *testing.T) {
	var watch cast.Watch
	for _, cut := range sweptTilings() {
		c := castOf("3x3:1x4+2", cut)
		router := testkit.Must(tiling.NewRouter(c.Plan()))
		for down := range gen.FailureSets(c.Tile) {
			group := model.Group{Members: c.Tile, Down: down}
			entries, steps := plainRoute(c, asMap(down))
			if router.SetDown(down) != nil || !slices.Equal(slices.Collect(router.Steps), steps) {
				t.Fatalf("%v with %v down: the steps are not %v", c, down, steps)
			}
			// The same steps are then held to a group in which rank 7 is down too.
			for range 2 {
				if streamsLawfully(router, group, &watch) != plainLawful(c.Tile, asMap(group.Down), entries, steps) {
					t.Fatalf("%v: the checkers disagree on %v with %v down", c, steps, group.Down)
				}
				group.Down = down.Clone()
				group.Down.Add(7)
			}
		}
	}
}

func TestFailureSetsAllocateNothingPerCase(t *testing.T) {
	for _, cut := range sweptTilings() {
		c, cases := castOf("3x4", cut), int64(0)
		if allocations := testing.AllocsPerRun(1, func() { cases = sweepFailureSets(c) }); cases != 1<<12 || allocations > 400 {
			t.Errorf("%v: %v allocations for %d cases", c, allocations, cases)
		}
	}
}

// The target is at least 20 times faster, with no allocation per case.
func BenchmarkRatioFailureSets(b *testing.B) {
	for _, cut := range []model.Tiling{tiling.Block{}, tiling.Bisection{}, tiling.Fanout(2)} {
		c := castOf("4x4", cut)
		b.Run(fmt.Sprint(cut), func(b *testing.B) {
			var fast, plain time.Duration
			for b.Loop() {
				start := time.Now()
				if sweepFailureSets(c) != 1<<16 {
					b.Fatal("a failure set is not served")
				}
				fast, start = fast+time.Since(start), time.Now()
				for set := range gen.FailureSets(c.Tile) {
					down := asMap(set)
					if entries, steps := plainRoute(c, down); !plainLawful(c.Tile, down, entries, steps) {
						b.Fatalf("the oracle fails with %v down", set)
					}
				}
				plain += time.Since(start)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(plain.Seconds()/fast.Seconds(), "x-faster")
			b.ReportMetric(float64(b.N<<16)/fast.Seconds(), "cases/s")
			b.ReportMetric(testing.AllocsPerRun(1, func() { sweepFailureSets(c) })/(1<<16), "allocs/case")
		})
	}
}
