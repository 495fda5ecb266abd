package proof

import (
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestMeasure(t *testing.T) {
	var steps []model.Step
	for _, ends := range [][2]model.Rank{{1, 2}, {2, 3}, {2, 4}, {4, 5}, {4, 6}, {9, 1}, {2, 9}} {
		steps = append(steps, model.Step{From: ends[0], To: ends[1]})
	}
	got := Measure(testkit.Must(model.ParseTile("6+1")), slices.Values(steps))
	if want := (Extent{Depth: 3, FanOut: 2, Busiest: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestThePromisesOfTheBuiltInTilings(t *testing.T) {
	for i, c := range []struct {
		got  spec.Findings
		want spec.Kind
	}{
		{FanOut([]int{2, 2, 2}, 2, Extent{FanOut: 3}), ""},
		{FanOut([]int{8, 1, 1}, 2, Extent{FanOut: 3}), "wide"},
		{BlockDepth([]int{2, 1, 4}, Extent{Depth: 2}), ""},
		{BlockDepth([]int{2, 1, 4}, Extent{Depth: 1}), "block"},
		{BisectionDepth([]int{3, 4}, Extent{Depth: 4}), ""},
		{BisectionDepth([]int{3, 4}, Extent{Depth: 5}), "bisection"},
	} {
		if (c.got == nil) != (c.want == "") || c.got != nil && c.got[0].Kind != c.want {
			t.Errorf("case %d: got %v, want kind %q", i, c.got, c.want)
		}
	}
}

func TestLogarithmicDepth(t *testing.T) {
	if findings := LogarithmicDepth([]int{4, 2}, Extent{Depth: 3}); findings != nil {
		t.Error(findings)
	}
	const want = "the tree over 4x2 is 4 deep, though ceil(log2 8) is 3"
	if got := LogarithmicDepth([]int{4, 2}, Extent{Depth: 4}).String(); got != want {
		t.Error(got)
	}
}
