package render

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestOddFiguresAreDrawn(t *testing.T) {
	number := rapid.SampledFrom([]int{0, 1, 2, 3, -1, math.MaxInt, math.MinInt})
	testkit.Check(t, func(t *rapid.T) {
		n := func() int { return number.Draw(t, "n") }
		figure := &spec.Figure{Grid: &spec.Grid{Members: n(), Steps: n()}}
		for range rapid.IntRange(0, 14).Draw(t, "items") {
			a, b := model.Rank(n()), model.Rank(n())
			figure.Grid.Cells = append(figure.Grid.Cells, spec.Cell{Rank: a, Row: n(), Column: n()})
			figure.Grid.Arrows = append(figure.Grid.Arrows, spec.Arrow{From: a, To: b, Number: n()})
			figure.Sequence = append(figure.Sequence, spec.Moment{Rank: a, To: &b})
			figure.Waits = append(figure.Waits, spec.Wait{Rank: a, For: b})
		}
		var m markup
		m.figure(figure)
		if strings.Contains(m.String(), "NaN") || strings.Contains(m.String(), "Inf") {
			t.Fatal(m.String())
		}
	})
}

func TestWaitCycle(t *testing.T) {
	waits := []spec.Wait{{Rank: 0, For: 1}, {Rank: 1, For: 5}, {Rank: 3, For: 1}, {Rank: 1, For: 2}, {Rank: 2, For: 3}}
	if got := waitCycle(waits); !slices.Equal(got, []int{3, 4, 2}) {
		t.Errorf("the cycle is %v", got)
	}
	if got := waitCycle(waits[:4]); got != nil {
		t.Errorf("a chain has the cycle %v", got)
	}
}
