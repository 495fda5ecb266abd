package proof

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// countHolders is the plain way: for each member of a shape, how many boxes hold it.
func countHolders(sizes []int, boxes ...model.Box) []int {
	tile := testkit.Must(model.RowMajor(sizes...))
	counts := make([]int, tile.Len())
	for _, box := range boxes {
		part := testkit.Must(model.NewTile(testkit.Must(tile.RankOf(box.Start)), box.Sizes, tile.Strides()))
		for rank := range part.All() {
			counts[rank]++
		}
	}
	return counts
}

// drawCover fills a shape with random boxes, pinwheels among them, and then may spoil the cover.
func drawCover(t *rapid.T, sizes []int) (boxes []model.Box) {
	tile := testkit.Must(model.RowMajor(sizes...))
	boxAt := func(index int) model.Box {
		box := model.Box{Start: testkit.Must(tile.PointOf(model.Rank(index)))}
		for d, size := range sizes {
			box.Sizes = append(box.Sizes, rapid.IntRange(1, size-box.Start[d]).Draw(t, "size"))
		}
		return box
	}
	for free := 0; free >= 0; free = slices.Index(countHolders(sizes, boxes...), 0) {
		boxes = append(boxes, boxAt(free))
		if slices.Max(countHolders(sizes, boxes...)) > 1 {
			boxes[len(boxes)-1].Sizes = slices.Repeat([]int{1}, len(sizes))
		}
	}
	if rapid.Bool().Draw(t, "add") {
		boxes = append(boxes, boxAt(rapid.IntRange(0, tile.Len()-1).Draw(t, "at")))
	}
	return rapid.Permutation(boxes).Draw(t, "order")[rapid.IntRange(0, 1).Draw(t, "drop"):]
}

func TestCoverMatchesCounting(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		for range 10 {
			sizes := rapid.SliceOfN(rapid.IntRange(1, 4), 1, 3).Draw(t, "sizes")
			boxes := drawCover(t, sizes)
			counts := countHolders(sizes, boxes...)
			exact := slices.Min(counts) == 1 && slices.Max(counts) == 1
			var runs []model.Run
			for _, box := range boxes {
				runs = append(runs, model.Run{First: box, Count: 1})
			}
			flaw := findFlaw(sizes, boxes, &proofBudget{ctx: t.Context(), intervals: math.MaxInt})
			if exact != (flaw == nil) || !exact && stretchOrder(sizes, runs, boxes) != nil {
				t.Fatalf("the holders are %v, and the flaw is %v", counts, flaw)
			}
			if exact {
				continue
			}
			gap := len(flaw.boxes) == 0
			if !gap {
				flaw.Box = intersection(flaw.boxes[0], flaw.boxes[1])
			}
			for member, named := range countHolders(sizes, flaw.Box) {
				if named > 0 && (gap && counts[member] > 0 || !gap && counts[member] < 2) {
					t.Fatalf("%v is named, but the holders are %v", flaw, counts)
				}
			}
		}
	})
}

func rectangleRun(row, column, rows, columns int) model.Run {
	return model.Run{First: model.Box{Start: model.Point{row, column}, Sizes: []int{rows, columns}}, Count: 1}
}

func TestManyRunsAreNotComparedInPairs(t *testing.T) {
	// No straight cut takes more than one step off this staircase without going through others.
	const side = 4096
	split := model.Split{Anchor: rectangleRun(0, 0, 1, 1).First}
	for i := 1; i < side; i++ {
		split.Siblings = append(split.Siblings, rectangleRun(i, 0, 1, i+1), rectangleRun(0, i, i, 1))
	}
	budget := proofBudget{ctx: t.Context(), intervals: 2 * 12 * side}
	if check := checkSplit([]int{side, side}, split, &budget); check.findings != nil || budget.stopped {
		t.Errorf("got %v, with %d intervals left", check.findings, budget.intervals)
	}
}

func TestCuttingThroughABoxIsCharged(t *testing.T) {
	pinwheel := model.Split{Anchor: rectangleRun(0, 0, 1, 2).First, Siblings: []model.Run{
		rectangleRun(0, 2, 2, 1), rectangleRun(2, 1, 1, 2), rectangleRun(1, 0, 2, 1), rectangleRun(1, 1, 1, 1),
	}}
	for intervals, stopped := range map[int]bool{1: true, 2: false} {
		budget := proofBudget{ctx: t.Context(), intervals: intervals}
		if check := checkSplit([]int{3, 3}, pinwheel, &budget); check.findings != nil || budget.stopped != stopped {
			t.Errorf("with %d intervals: got %v and %+v", intervals, check.findings, budget)
		}
	}
	pinwheel.Siblings = pinwheel.Siblings[:3]
	findings := checkSplit([]int{3, 3}, pinwheel, &proofBudget{ctx: t.Context(), intervals: 9}).findings
	if findings.String() != "in shape 3x3, there is a gap: no child holds [1:2, 1:2]" || findings[0].Law != spec.TilingCover {
		t.Errorf("got %v", findings)
	}
}
