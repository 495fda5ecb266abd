package tiletest

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	everyShapeUpTo     = 64
	sampledCasts       = 1000
	sampledClusters    = 200
	sampledLargeShapes = 100
)

// TestTiling holds a tiling to the tiling laws, and the schedules that it gives to the cast laws:
// on every shape of up to 64 members, and then on sampled tiles, failures, roots and clusters.
// Last it proves the laws, but not [MaxDepth] or [MaxFanOut], for some hundreds of large shapes.
func TestTiling(t testing.TB, tiling model.Tiling, options ...Option) {
	t.Helper()
	s := settingsOf(options)
	for tile := range gen.Shapes(min(s.maxMembers, everyShapeUpTo)) {
		if !s.checkTiling(t, tiling, gen.Cast{Tile: tile}) {
			return
		}
	}
	casts := s.casts(gen.Casts)
	for i := range sampledCasts {
		if !s.checkTiling(t, tiling, casts.Example(sweep.CaseSeed(s.seed, "tiling", i))) {
			return
		}
	}
	clusters := s.casts(gen.Clusters)
	for i := range sampledClusters {
		if !s.checkTiling(t, tiling, clusters.Example(sweep.CaseSeed(s.seed, "cluster", i))) {
			return
		}
	}
	s.proveLargeShapes(t, tiling)
}

// proveLargeShapes goes from the fewest members up, and stops where a proof first runs out of its budget.
func (s settings) proveLargeShapes(t testing.TB, tiling model.Tiling) {
	t.Helper()
	for _, tile := range s.largeShapes() {
		_, findings := proof.Prove(t.Context(), tiling, tile, proof.DefaultMaxShapes)
		if findings.Verdict() == spec.Inconclusive {
			t.Logf("tilecheck: no proof for %v, so no larger shape was tried: %s", tile, findings[0])
			return
		}
		if len(findings) > 0 {
			t.Errorf("%s is %s\nwith --tile %v --tiling %v: %s", findings[0].Law, spec.Violated, tile, named{tiling}, findings[0])
			return
		}
	}
}

// largeShapes is lines, hosts by GPUs and racks by hosts by GPUs. Their long dimension is beside a power of two,
// a round number or sampled, and comes first or last.
func (s settings) largeShapes() []model.Tile {
	most := min(s.maxMembers, 1<<40)
	lengths := []int{most, most / 8}
	for power := 128; power <= most; power *= 2 {
		lengths = append(lengths, power-1, power, power+1)
	}
	for round := 100; round <= most; round *= 10 {
		lengths = append(lengths, round, round*3/2)
	}
	var shapes [][]int
	for _, n := range lengths {
		shapes = append(shapes, []int{n}, []int{n, 8}, []int{3, n}, []int{n, 4, 8})
	}
	random := rand.New(rand.NewPCG(s.seed, 0))
	for range sampledLargeShapes {
		var sizes []int
		for room := most; room > 1 && len(sizes) < 4; room /= sizes[len(sizes)-1] {
			sizes = append(sizes, 1+random.IntN(max(room>>random.IntN(bits.Len(uint(room))), 1)))
		}
		shapes = append(shapes, sizes)
	}
	var tiles []model.Tile
	for _, sizes := range shapes {
		if tile, err := model.RowMajor(sizes...); err == nil && tile.Len() <= most {
			tiles = append(tiles, tile)
		}
	}
	slices.SortStableFunc(tiles, func(a, b model.Tile) int { return a.Len() - b.Len() })
	return tiles
}

// FuzzTiling is [TestTiling] for go test -fuzz. It shrinks as [FuzzRouter] does.
func FuzzTiling(f *testing.F, tiling model.Tiling, options ...Option) {
	s := settingsOf(options)
	s.fuzz(f, func(t *testing.T, c gen.Cast) { s.checkTiling(t, tiling, c) })
}

// checkTiling stops at the first group of laws that fails, because the later ones rest on it.
func (s settings) checkTiling(t testing.TB, tiling model.Tiling, c gen.Cast) (holds bool) {
	t.Helper()
	c.Tiling = gen.Named{Tiling: named{tiling}}
	for _, property := range []sweep.Property[gen.Cast]{
		catalogue.TilingLaws(), catalogue.CastLaws(), catalogue.JaggedLaw(), catalogue.ReshapeLaw(), s.limitLaws(),
	} {
		var tally sweep.Tally
		property.Try(c, &tally)
		for _, law := range spec.Laws() {
			if result, failed := tally.Results[law]; failed {
				fail(t, []spec.Result{result})
			}
		}
		if len(tally.Results) > 0 {
			return false
		}
	}
	return true
}

func (s settings) limitLaws() sweep.Property[gen.Cast] {
	return sweep.Property[gen.Cast]{
		Laws: s.limits.Laws(), Smaller: gen.Cast.Smaller, Describe: gen.Cast.String,
		Check: func(c gen.Cast) spec.Findings {
			if len(s.limits.Laws()) == 0 {
				return nil
			}
			schedule, err := c.Plan().Schedule()
			if err != nil {
				return nil // the cast laws report that
			}
			return s.limits.Check(schedule)
		},
	}
}

// named stands for the user's tiling in messages, whatever its fields hold.
type named struct{ model.Tiling }

func (named) String() string { return "(yours)" }
