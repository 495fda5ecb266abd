package geometry

import (
	"slices"

	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

func tooLarge(law spec.Law) spec.Findings {
	return spec.Findings{{Law: law, Kind: "too-large", Message: errTableTooLarge.Error(), Unsure: true}}
}

// LayoutFacts is what an implementation says of a layout.
type LayoutFacts struct {
	Size, Cosize int
	// Collision is nil for an injective layout, and Gap, the lowest unused offset, for a dense one.
	Collision *layout.Collision
	Gap       *int
}

// LayoutSurvey checks layout/survey.
func LayoutSurvey(l layout.Layout, got LayoutFacts) spec.Findings {
	law := spec.LayoutSurvey
	offsets, err := table(l.Modes())
	if err != nil {
		return tooLarge(law)
	}
	used := distinctOffsets(offsets)
	if cosize := used[len(used)-1] + 1; got.Size != len(offsets) || got.Cosize != cosize {
		return spec.Found(law, "size", "%v has size %d and cosize %d, not %d and %d",
			l, len(offsets), cosize, got.Size, got.Cosize)
	}
	if got.Collision == nil && len(used) < len(offsets) {
		return spec.Found(law, "missed-collision", "%v is called injective, but has %d indices and %d offsets",
			l, len(offsets), len(used))
	}
	if c := got.Collision; c != nil {
		first, firstInside := indexAt(l.Shape(), c.First)
		second, secondInside := indexAt(l.Shape(), c.Second)
		if !firstInside || !secondInside || first == second || offsets[first] != c.Offset || offsets[second] != c.Offset {
			return spec.Found(law, "false-collision", "%v and %v are not two coordinates of %v at offset %d",
				c.First, c.Second, l, c.Offset)
		}
	}
	gap := firstUnused(used)
	switch dense := gap == len(used); {
	case dense && got.Gap != nil:
		return spec.Found(law, "false-gap", "%v is dense, but is said to leave out offset %d", l, *got.Gap)
	case !dense && (got.Gap == nil || *got.Gap != gap):
		return spec.Found(law, "missed-gap", "%v first leaves out offset %d, which is not reported", l, gap)
	}
	return nil
}

// firstUnused takes offsets that ascend.
func firstUnused(used []int) (offset int) {
	for offset < len(used) && used[offset] == offset {
		offset++
	}
	return offset
}

// LayoutRearranged checks layout/structure: that what an operation gave has the offsets of some
// layouts side by side, the first fastest.
func LayoutRearranged(operation string, got layout.Layout, want ...layout.Layout) spec.Findings {
	var modes []layout.Mode
	for _, part := range want {
		modes = append(modes, part.Modes()...)
	}
	gotOffsets, gotErr := table(got.Modes())
	wantOffsets, wantErr := table(modes)
	if gotErr != nil || wantErr != nil {
		return tooLarge(spec.LayoutStructure)
	}
	findings := sameOffsets(spec.LayoutStructure, gotOffsets, wantOffsets)
	if len(findings) > 0 {
		findings[0].Message = operation + " gives " + got.String() + ", " + findings[0].Message
	}
	return findings
}

// PaddedAddressing finds things in a matrix that is stored in tiles. [layout.Padded] is one.
type PaddedAddressing interface {
	Offset(row, col int) (int, error)
	Coordinate(offset int) (row, col int, err error)
	TileBase(tileRow, tileCol int) (int, error)
}

// Padded checks the padded/ laws for a matrix and a tile whose sizes are positive. Result lists the
// offsets that went into a result which should hold the whole matrix, in any order.
func Padded(matrix, tile layout.Shape2D, got PaddedAddressing, result []int) spec.Findings {
	shape := layout.Shape2D{Rows: roundUp(matrix.Rows, tile.Rows), Cols: roundUp(matrix.Cols, tile.Cols)}
	if shape.Rows > maxTable/shape.Cols {
		findings := tooLarge(spec.PaddedBijection)
		findings[0].Breaks = []spec.Law{spec.PaddedTiles, spec.PaddedNoPadding}
		return findings
	}
	stored, findings := paddedStorage(shape, got)
	if len(findings) > 0 {
		findings[0].Breaks = []spec.Law{spec.PaddedTiles, spec.PaddedNoPadding}
		return findings
	}
	return slices.Concat(paddedBounds(shape, tile, got), paddedTiles(tile, stored, got), paddedResult(matrix, stored, result))
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

type matrixPlace struct{ row, col int }

// paddedStorage returns the place that each offset holds, if offset and coordinate are inverse.
func paddedStorage(shape layout.Shape2D, got PaddedAddressing) ([]matrixPlace, spec.Findings) {
	stored := make([]matrixPlace, shape.Rows*shape.Cols)
	for i := range stored {
		place := matrixPlace{i / shape.Cols, i % shape.Cols}
		offset, err := got.Offset(place.row, place.col)
		if err != nil || offset < 0 || offset >= len(stored) {
			return nil, spec.Found(spec.PaddedBijection, "outside", "(%d,%d) needs an offset below %d, but gets %v",
				place.row, place.col, len(stored), answerOr(offset, err))
		}
		if row, col, err := got.Coordinate(offset); err != nil || place != (matrixPlace{row, col}) {
			return nil, spec.Found(spec.PaddedBijection, "inverse", "(%d,%d) is at offset %d, whose coordinate is %v",
				place.row, place.col, offset, answerOr(layout.Ints(row, col), err))
		}
		stored[offset] = place
	}
	return stored, nil
}

func paddedBounds(shape, tile layout.Shape2D, got PaddedAddressing) spec.Findings {
	beyond := func(rows, cols int) []matrixPlace { return []matrixPlace{{-1, 0}, {0, -1}, {rows, 0}, {0, cols}} }
	for _, p := range beyond(shape.Rows, shape.Cols) {
		if _, err := got.Offset(p.row, p.col); err == nil {
			return spec.Found(spec.PaddedBijection, "accepted", "(%d,%d) is outside %v, but is not refused", p.row, p.col, shape)
		}
	}
	for _, offset := range []int{-1, shape.Rows * shape.Cols} {
		if _, _, err := got.Coordinate(offset); err == nil {
			return spec.Found(spec.PaddedBijection, "accepted", "offset %d is outside %v, but is not refused", offset, shape)
		}
	}
	for _, p := range beyond(shape.Rows/tile.Rows, shape.Cols/tile.Cols) {
		if _, err := got.TileBase(p.row, p.col); err == nil {
			return spec.Found(spec.PaddedTiles, "accepted", "there is no tile (%d,%d), but it has a base", p.row, p.col)
		}
	}
	return nil
}

func paddedTiles(tile layout.Shape2D, stored []matrixPlace, got PaddedAddressing) spec.Findings {
	for offset, p := range stored {
		within := p.row%tile.Rows*tile.Cols + p.col%tile.Cols
		if base, err := got.TileBase(p.row/tile.Rows, p.col/tile.Cols); err != nil || base+within != offset {
			return spec.Found(spec.PaddedTiles, "scattered",
				"(%d,%d) is element %d of its tile and is at offset %d, but the tile's base is %v",
				p.row, p.col, within, offset, answerOr(base, err))
		}
	}
	return nil
}

func paddedResult(matrix layout.Shape2D, stored []matrixPlace, result []int) (findings spec.Findings) {
	law := spec.PaddedNoPadding
	times := make([]int, len(stored))
	for _, offset := range result {
		if offset < 0 || offset >= len(stored) {
			return spec.Found(law, "outside", "the result holds offset %d, which is outside the storage", offset)
		}
		times[offset]++
	}
	for offset, p := range stored {
		switch isPadding := p.row >= matrix.Rows || p.col >= matrix.Cols; {
		case isPadding && times[offset] > 0:
			findings.Add(spec.Found(law, "padding", "the result holds the padding at (%d,%d)", p.row, p.col)[0])
		case !isPadding && times[offset] != 1:
			findings.Add(spec.Found(law, "count", "the result holds (%d,%d) %d times", p.row, p.col, times[offset])[0])
		}
	}
	return findings
}
