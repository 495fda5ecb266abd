package render

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// area is a rectangle, which for a straight piece of a wire has no width or no height.
type area struct{ low, high point }

func areaOf(a, b point) area {
	return area{point{min(a.x, b.x), min(a.y, b.y)}, point{max(a.x, b.x), max(a.y, b.y)}}
}

// shared returns the width and the height of what two areas have in common. One is negative if that is nothing.
func (a area) shared(b area) (width, height float64) {
	return min(a.high.x, b.high.x) - max(a.low.x, b.low.x), min(a.high.y, b.high.y) - max(a.low.y, b.low.y)
}

func TestWiresKeepClearOfCellsAndOfEachOther(t *testing.T) {
	const rows, columns = 3, 4
	var cells []spec.Cell
	for i := range rows * columns {
		cells = append(cells, spec.Cell{Rank: model.Rank(i), Row: i / columns, Column: i % columns})
	}
	rank := rapid.Map(rapid.IntRange(0, len(cells)-1), func(i int) model.Rank { return model.Rank(i) })
	arrow := rapid.Custom(func(t *rapid.T) spec.Arrow { return spec.Arrow{From: rank.Draw(t, "from"), To: rank.Draw(t, "to")} })
	testkit.Check(t, func(t *rapid.T) {
		w := newWiring(cells, rapid.SliceOfN(arrow, 1, 20).Draw(t, "arrows"), model.Broadcast)
		parents := map[area]model.Rank{}
		for _, wire := range w.wires {
			points := w.route(wire)
			for i := range points[1:] {
				piece := areaOf(points[i], points[i+1])
				for _, cell := range cells {
					centre := w.centre(cell.Rank)
					if width, height := piece.shared(areaOf(centre.minus(w.half), centre.plus(w.half))); min(width, height) >= 0 {
						t.Fatalf("%v touches rank %d", wire.Arrow, cell.Rank)
					}
				}
				for other, parent := range parents {
					if width, height := piece.shared(other); parent != wire.parent && min(width, height) >= 0 && max(width, height) > 0 {
						t.Fatalf("%v runs along a step of rank %d", wire.Arrow, parent)
					}
				}
				parents[piece] = wire.parent
			}
		}
	})
}
