package proof

import (
	"context"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// In a deep tree, failures can make a member beside the root send more than the root does.
func TestTheWorstSenderBesideARootIsTheFirstOfItsEquals(t *testing.T) {
	for _, members := range []int{127, 128} {
		tile := testkit.Must(model.RowMajor(members))
		proof := mustProve(t, tiling.Fanout(2), tile)
		for root := range model.Rank(2) {
			plan, worst, first := tiling.Plan{Tile: tile, Tiling: tiling.Fanout(2), Root: &root}, 0, 0
			for prefix := range members {
				if sends := sendsOf(model.Rank(prefix), plan, prefix); sends > worst {
					worst, first = sends, prefix
				}
			}
			got := testkit.Must(proof.FiguresFrom(root))
			if got.WorstFanOut != worst || got.WorstSender != model.Rank(first) || got.WorstPrefix != first {
				t.Errorf("%d members, root %d: rank %d sends %d times, proved %+v", members, root, first, worst, got)
			}
		}
	}
}

func TestOfTwoFaultyShapesOfOneSizeTheFirstIsBlamed(t *testing.T) {
	cut := splitFunc(func(sizes []int) model.Split {
		split := model.Split{Anchor: rectangleRun(0, 0, 1, 1).First}
		if geometry.Volume(sizes) > 2 {
			split.Siblings = []model.Run{rectangleRun(0, 1, 1, 2), rectangleRun(1, 0, 2, 1), rectangleRun(1, 1, 2, 2)}
		}
		return split
	})
	if got := Tiling(cut, []int{3, 3}).String(); got != "in shape 1x2, there is a gap: no child holds [0:1, 1:2]" {
		t.Error(got)
	}
}

func TestAnInterruptionIsNotBlamedOnABudgetThatJustSuffices(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	singles := splitFunc(func(sizes []int) model.Split {
		interrupt()
		split := model.Split{Anchor: rectangleRun(0, 0, 1, 1).First}
		for row := 1; row < sizes[0]; row++ {
			split.Siblings = append(split.Siblings, rectangleRun(row, 0, 1, 1))
		}
		return split
	})
	_, findings := Prove(ctx, singles, testkit.Must(model.RowMajor(intervalsPerShape, 1)), 2)
	if findings.String() != "context canceled before every shape was checked" {
		t.Error(findings)
	}
}
