package figure

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

// LayoutCall pictures an answer with its wrong offsets marked, and then the call's arguments.
// The answer to a call that is refused is empty. It returns nil if the call cannot be read.
func LayoutCall(call layout.Call, answer layout.Answer) *spec.Figure {
	a, err := layout.Parse(call.A)
	if err != nil || a.Size() > layout.MaxListed {
		return nil
	}
	if geometry.LayoutLaw(call.Op) == spec.LayoutIndex {
		return &spec.Figure{Offsets: indexGrids(call, a, answer)}
	}
	var grids []spec.OffsetGrid
	if got, title, given := answered(call, answer); given {
		grids = answerGrids(call, a, got, title)
	}
	grids = append(grids, OffsetsOf(a).Plain("A = "+call.A))
	if b, err := layout.Parse(call.B); err == nil {
		grids = append(grids, OffsetsOf(b).Plain("B = "+call.B))
	}
	return &spec.Figure{Offsets: grids}
}

// indexGrids is for the calls that ask about one index of a layout.
func indexGrids(call layout.Call, a layout.Layout, answer layout.Answer) (grids []spec.OffsetGrid) {
	offsets := OffsetsOf(a)
	if call.Op == layout.OpEval && len(answer.Offsets) > 0 {
		grids = append(grids, listedLike(answer.Offsets, a).Against("the offsets that it lists", offsets))
	}
	return append(grids, offsets.markedGrid("A = "+call.A, func(index int) spec.OffsetCell {
		cell := spec.OffsetCell{Offset: offsets.at(index)}
		if call.N != nil && index == *call.N {
			cell.Mark = spec.OffsetAsked
		}
		return cell
	}))
}

// answered returns the offsets that an answer lists, or else those of its layout.
func answered(call layout.Call, answer layout.Answer) (got Offsets, title string, given bool) {
	result, err := layout.Parse(answer.Result)
	switch {
	case err == nil && (len(answer.Offsets) == 0 || breaksItsLaw(call, answer.Result)):
		return OffsetsOf(result), "the answer, " + answer.Result, true
	case err == nil:
		return listedLike(answer.Offsets, result), "the offsets that it lists for " + answer.Result, true
	}
	got = Listed(answer.Offsets)
	if b, err := layout.Parse(call.B); err == nil {
		got = listedLike(answer.Offsets, b)
	}
	return got, "the offsets that it lists", len(answer.Offsets) > 0
}

func breaksItsLaw(call layout.Call, result string) bool {
	return len(geometry.LayoutAnswer(call, layout.Answer{Result: result})) > 0
}

// listedLike arranges some offsets as a layout's are, if it has as many.
func listedLike(offsets []int, l layout.Layout) Offsets {
	listed := Listed(offsets)
	if len(offsets) == l.Size() {
		listed.Arrangement = Arrange(l)
	}
	return listed
}

func answerGrids(call layout.Call, a layout.Layout, got Offsets, title string) []spec.OffsetGrid {
	switch call.Op {
	case layout.OpComplement:
		return complementGrids(call, a, got, title)
	case layout.OpRightInverse:
		return []spec.OffsetGrid{inverseGrid(a, got, title)}
	}
	want, exists := geometry.LawfulOffsets(call)
	if !exists {
		return []spec.OffsetGrid{got.Plain(title)}
	}
	grids := []spec.OffsetGrid{got.Against(title, Listed(want))}
	if got.size() != len(want) {
		grids = append(grids, Listed(want).Plain("the offsets that it should have"))
	}
	return grids
}

// inverseGrid marks each index that A does not send back to where it came from.
func inverseGrid(a layout.Layout, got Offsets, title string) spec.OffsetGrid {
	return got.markedGrid(title, func(index int) spec.OffsetCell {
		cell := spec.OffsetCell{Offset: got.at(index)}
		if back, err := a.Offset(cell.Offset); err != nil || back != index {
			cell.Mark = spec.OffsetWrong
		}
		return cell
	})
}

// complementGrids marks where an answer does not ascend, and the offsets that A's copies do not fill just once.
func complementGrids(call layout.Call, a layout.Layout, got Offsets, title string) []spec.OffsetGrid {
	answer := got.markedGrid(title, func(index int) spec.OffsetCell {
		cell := spec.OffsetCell{Offset: got.at(index)}
		if index > 0 && cell.Offset <= got.at(index-1) {
			cell.Mark = spec.OffsetWrong
		}
		return cell
	})
	ofA := slices.Compact(slices.Sorted(a.Offsets()))
	if got.size() > layout.MaxListed/len(ofA) {
		return []spec.OffsetGrid{answer}
	}
	filled := map[int]int{}
	for index := range got.size() {
		for _, offset := range ofA {
			filled[got.at(index)+offset]++
		}
	}
	row := Arrangement{Rows: 1, Columns: got.size() * len(ofA)}
	if call.N != nil {
		row.Columns = max(row.Columns, *call.N)
	}
	return []spec.OffsetGrid{answer, row.markedGrid("what a copy of A at each of those fills", func(offset int) spec.OffsetCell {
		cell := spec.OffsetCell{Offset: offset}
		if filled[offset] == 0 {
			cell.Mark = spec.OffsetMissing
		} else if filled[offset] > 1 {
			cell.Mark = spec.OffsetRepeated
		}
		return cell
	})}
}
