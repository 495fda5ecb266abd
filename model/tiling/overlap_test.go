package tiling_test

import (
	"fmt"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// The checkers can only find an overlap that the router does not hide.
func TestASiblingThatHoldsTheRootIsRoutedAsItIs(t *testing.T) {
	overlapping := altered(func(s *model.Split) {
		if s.Siblings[0].Count == 2 {
			s.Siblings = append(s.Siblings, model.Run{First: model.Box{Start: model.Point{0}, Sizes: []int{2}}, Count: 1})
		}
	})
	schedule := testkit.Must(tiling.Plan{Tile: testkit.Must(model.RowMajor(3)), Tiling: overlapping}.Schedule())
	if got := fmt.Sprint(schedule.Steps); got != "[0→1 0→2 0→1]" {
		t.Errorf("got %s", got)
	}
}
