package figure

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// plainMark works a rank's mark out from its definition.
func plainMark(s model.Schedule, rank model.Rank) spec.Mark {
	if s.Op.Inward() {
		s = s.Reverse()
	}
	times, reached := map[model.Rank]int{}, map[model.Rank]bool{}
	for _, entry := range s.Entries {
		times[entry]++
		reached[entry] = s.IsLive(entry)
	}
	for _, step := range s.Steps {
		times[step.To]++
		for _, again := range s.Steps {
			reached[again.To] = reached[again.To] || reached[again.From] && s.IsLive(again.To)
		}
	}
	switch {
	case !s.Has(rank):
		return spec.MarkStranger
	case !s.IsLive(rank):
		return spec.MarkDown
	case times[rank] == 0:
		return spec.MarkMissed
	case times[rank] > 1:
		return spec.MarkTwice
	case !reached[rank]:
		return spec.MarkCutOff
	}
	return ""
}

func TestFiguresTellTheTruth(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{5, 9, 1 << 27}).Draw(t, "members")
		rank := rapid.Custom(func(t *rapid.T) model.Rank { return model.Rank(rapid.IntRange(0, 6).Draw(t, "rank")) })
		s := model.Schedule{
			Group:   model.Group{Members: testkit.Must(model.RowMajor(size))},
			Op:      rapid.SampledFrom([]model.Op{model.Broadcast, model.Reduce}).Draw(t, "op"),
			Entries: rapid.SliceOfN(rank, 0, 2).Draw(t, "entries"),
		}
		if rapid.Bool().Draw(t, "down") {
			s.Down.Add(2)
		}
		for range rapid.IntRange(0, 9).Draw(t, "steps") {
			s.Steps = append(s.Steps, model.Step{From: rank.Draw(t, "from"), To: rank.Draw(t, "to")})
		}
		grid := Schedule(s, cast.Contract(s, cast.AsSet)).Grid
		for _, cell := range grid.Cells {
			if want := plainMark(s, cell.Rank); cell.Mark != want && (want != "" || cell.Mark != spec.MarkBlamed) {
				t.Fatalf("rank %d is marked %q, not %q", cell.Rank, cell.Mark, want)
			}
		}
		for _, cell := range grid.Cells {
			beyond := 0
			for step := range outward(s) {
				if step.From == cell.Rank && !slices.ContainsFunc(grid.Cells, func(c spec.Cell) bool { return c.Rank == step.To }) {
					beyond++
				}
			}
			if cell.Beyond != beyond {
				t.Fatalf("rank %d has %d steps out of the picture, not %d", cell.Rank, beyond, cell.Beyond)
			}
		}
		for _, arrow := range grid.Arrows {
			if s.Steps[arrow.Number-1] != (model.Step{From: arrow.From, To: arrow.To}) {
				t.Fatalf("%+v is not that step", arrow)
			}
		}
	})
}

func TestAFigureOfALargeScheduleHoldsTheFault(t *testing.T) {
	s := testkit.Must(tiling.Plan{Tile: testkit.Must(model.RowMajor(100, 100)), Tiling: tiling.Bisection{}}.Schedule())
	for _, fault := range gen.Faults() {
		broken, planted := fault.Plant(s, 7777)
		if !planted {
			continue
		}
		findings := cast.Contract(broken, cast.Ordered)
		grid := Schedule(broken, findings).Grid
		marked := slices.ContainsFunc(grid.Cells, func(cell spec.Cell) bool {
			return cell.Rank == findings[0].Ranks[0] && cell.Mark != ""
		})
		if !marked || len(grid.Cells) > maxPartRows*maxPartColumns+maxStrangers {
			t.Errorf("%s: %v is not marked among %d cells", fault.Name, findings, len(grid.Cells))
		}
	}
}
