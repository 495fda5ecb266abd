package tiling_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// provedSchedule is a row that the definitions in spec/proof computed. Vectors.v gives its fields.
type provedSchedule [10][]int

func ranksOf(numbers []int) (ranks []model.Rank) {
	for _, n := range numbers {
		ranks = append(ranks, model.Rank(n))
	}
	return ranks
}

func (row provedSchedule) plan() tiling.Plan {
	cut, order, offset, sizes, strides := row[0], row[1][0], row[2][0], row[3], row[4]
	down, preferred := ranksOf(row[5]), ranksOf(row[6])
	plan := tiling.Plan{
		Tile:   testkit.Must(model.NewTile(model.Rank(offset), sizes, strides)),
		Tiling: []model.Tiling{tiling.Block{}, tiling.Bisection{}, tiling.Fanout(cut[len(cut)-1])}[cut[0]],
		Order:  []tiling.Order{tiling.BFS, tiling.DFS}[order],
		Down:   model.Ranks(down...),
	}
	if len(preferred) == 1 && !slices.Contains(down, preferred[0]) {
		plan.Root = &preferred[0]
	} else if len(preferred) > 0 {
		plan.Priority = func(rank model.Rank) int64 {
			if place := slices.Index(preferred, rank); place >= 0 {
				return int64(place)
			}
			return math.MaxInt64
		}
	}
	return plan
}

// The theorems are about the definitions in Coq. This test is what ties the router and the tilings to them.
func TestTheRouterGivesTheSchedulesThatWereProved(t *testing.T) {
	rows := testkit.Vectors[provedSchedule](t, "proof/schedules.jsonl")
	var roots, priorities, failures int
	for i, row := range rows {
		plan := row.plan()
		got := testkit.Must(plan.Schedule())
		var want []model.Step
		for step, from := range row[8] {
			want = append(want, model.Step{From: model.Rank(from), To: model.Rank(row[9][step])})
		}
		if !slices.Equal(got.Entries, ranksOf(row[7])) || !slices.Equal(got.Steps, want) {
			t.Fatalf("line %d, %v: the router gives %v %v, but the proof has %v %v", i+1, row[:7], got.Entries, got.Steps, row[7], want)
		}
		if plan.Root != nil {
			roots++
		}
		if plan.Priority != nil {
			priorities++
		}
		if plan.Down.Len() > 0 {
			failures++
		}
	}
	if len(rows) < 2000 || min(roots, priorities, failures) < 200 {
		t.Errorf("of %d schedules, %d have a root, %d a priority and %d ranks down", len(rows), roots, priorities, failures)
	}
}
