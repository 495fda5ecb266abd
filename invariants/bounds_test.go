package invariants

import (
	"slices"
	"testing"
)

func TestMeasure(t *testing.T) {
	s := schedule("6+1", "", "[[1,2],[2,3],[2,4],[4,5],[4,6],[9,1],[2,9]]")
	if got, want := Measure(s.Members, slices.Values(s.Steps)), (Extent{Depth: 3, FanOut: 2, Busiest: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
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
