package figure

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

// marksOf lists the marked cells of each grid, which it parts with "|".
func marksOf(figure *spec.Figure) string {
	var grids []string
	for _, grid := range figure.Offsets {
		var marks []string
		for _, cell := range slices.Concat(grid.Cells...) {
			if cell.Want != nil {
				marks = append(marks, fmt.Sprint(cell.Offset, "→", *cell.Want))
			} else if cell.Mark != "" {
				marks = append(marks, fmt.Sprint(cell.Offset, " ", cell.Mark))
			}
		}
		grids = append(grids, strings.Join(marks, ","))
	}
	return strings.Join(grids, "|")
}

func TestOnlyTheWrongOffsetsAreMarked(t *testing.T) {
	compose := layout.Call{Op: layout.OpComposition, A: "(4,2):(1,8)", B: "4:2"}
	complement := layout.Call{Op: layout.OpComplement, A: "2:1", N: new(6)}
	inverse := layout.Call{Op: layout.OpRightInverse, A: "(2,2):(2,1)"}
	for _, c := range []struct {
		call   layout.Call
		answer layout.Answer
		want   string
	}{
		{compose, layout.Answer{Result: "((2,1),2):((2,7),8)"}, "||"},
		{compose, layout.Answer{Result: "4:2"}, "4→8,6→10||"},
		{compose, layout.Answer{Result: "4:2", Offsets: []int{0, 2, 8, 10}}, "4→8,6→10||"},
		{compose, layout.Answer{Result: "(2,2):(2,8)", Offsets: []int{0, 2, 8, 11}}, "11→10||"},
		{compose, layout.Answer{Offsets: []int{0, 2, 8, 10, 12}}, "12 wrong|||"},
		{compose, layout.Answer{}, "|"},
		{complement, layout.Answer{Result: "3:2"}, "||"},
		{complement, layout.Answer{Offsets: []int{0, 3, 2}}, "2 wrong|3 repeated,5 missing|"},
		{inverse, layout.Answer{Result: "(2,2):(2,1)"}, "|"},
		{inverse, layout.Answer{Result: "4:1"}, "1 wrong,2 wrong|"},
		{layout.Call{Op: layout.OpEval, A: "4:3", N: new(2)}, layout.Answer{Result: "7"}, "6 asked"},
		{layout.Call{Op: layout.OpCoalesce, A: "(500,2):(1,500)"}, layout.Answer{Offsets: append(upTo(999), 5)}, "5→999|"},
	} {
		if got := marksOf(LayoutCall(c.call, c.answer)); got != c.want {
			t.Errorf("%v with the answer %.40v marks %q, want %q", c.call, fmt.Sprint(c.answer), got, c.want)
		}
	}
}
