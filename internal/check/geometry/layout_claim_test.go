package geometry

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/layout"
)

func TestAClaimIsJudgedAsByListing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	shapes := [][]int{{12}, {2, 6}, {6, 2}, {3, 4}, {4, 1, 3}, {2, 2, 3}, {2, 3, 2}}
	draw := func() layout.Layout {
		var modes []layout.Mode
		for _, extent := range shapes[random.IntN(len(shapes))] {
			modes = append(modes, layout.Mode{Extent: extent, Stride: random.IntN(5)})
		}
		return testkit.Must(layout.FromModes(modes...))
	}
	for range 20_000 {
		a, b := draw(), draw()
		ofA, ofB := slices.Collect(a.Offsets()), slices.Collect(b.Offsets())
		index, differ := firstDifferentIndex(a, b)
		if differ == slices.Equal(ofA, ofB) || differ && (ofA[index] == ofB[index] || !slices.Equal(ofA[:index], ofB[:index])) {
			t.Fatalf("%v and %v: got %d, %v", a, b, index, differ)
		}
	}
}
