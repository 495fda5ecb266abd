package geometry

import (
	"testing"

	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/spec"
)

func TestAWindowMayTouchBothEndsOfAnAxis(t *testing.T) {
	expectOutcomes(t, `0 => ok
		1 => ok
		-1 => mesh/window element: on axis 0, element 0 of the window 3:2 is not element -1 of 4:2
		2 => mesh/window element: on axis 0, element 2 of the window 3:2 is not element 4 of 4:2`,
		func(fields []string) spec.Findings {
			start := numbersOf(fields[0])[0]
			return MeshWindow(layoutOf("4:2"), []mesh.Span{{Start: start, Size: 3, Step: 1}}, 2*start, layoutOf("3:2"))
		})
}
