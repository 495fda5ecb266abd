package proof

import (
	"testing"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// cutAt splits n indices into the anchor [a, b) and the sibling [c, d).
type cutAt func(n int) (a, b, c, d int)

func (cut cutAt) Split(sizes []int) model.Split {
	a, b, c, d := cut(sizes[0])
	return model.Split{
		Anchor:   model.Box{Start: model.Point{a}, Sizes: []int{b - a}},
		Siblings: []model.Run{{First: model.Box{Start: model.Point{c}, Sizes: []int{d - c}}, Count: 1}},
	}
}

func TestTilingCatchesEachFault(t *testing.T) {
	if findings := Tiling(cutAt(func(n int) (a, b, c, d int) { return 0, n - 1, n - 1, n }), []int{9}); findings != nil {
		t.Errorf("peeling off the last index is lawful: %v", findings)
	}
	for law, cut := range map[spec.Law]cutAt{
		spec.TilingInclusion: func(n int) (a, b, c, d int) { return 0, n / 2, n / 2, n + 1 },
		spec.TilingCover:     func(n int) (a, b, c, d int) { return 0, n / 2, (n + 1) / 2, n },
		spec.TilingProgress:  func(n int) (a, b, c, d int) { return 0, n, 1, n },
		spec.TilingAnchor:    func(n int) (a, b, c, d int) { return n / 2, n, 0, n / 2 },
	} {
		if findings := Tiling(cut, []int{12}); len(findings) == 0 || findings[0].Law != law {
			t.Errorf("%s: got %v", law, findings)
		}
	}
}
