package figure

import (
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

// maxOffsetSide is the most rows, and the most columns, that a picture of offsets has.
const maxOffsetSide = 32

// Arrangement puts the indices of a layout in rows and columns.
type Arrangement struct {
	Rows, Columns int
	// RowMajor makes the index count along each row, and not down each column.
	RowMajor bool
}

// Arrange puts a layout's first mode down the side and the others across, as CuTe does. A lone mode goes across.
func Arrange(l layout.Layout) Arrangement {
	parts := l.Parts()
	if len(parts) == 1 {
		return Arrangement{Rows: 1, Columns: l.Size()}
	}
	return Arrangement{Rows: parts[0].Size(), Columns: l.Size() / parts[0].Size()}
}

// IndexAt returns the index that is at a place.
func (a Arrangement) IndexAt(row, column int) int {
	if a.RowMajor {
		return column + row*a.Columns
	}
	return row + column*a.Rows
}

func (a Arrangement) placeOf(index int) (row, column int) {
	if a.RowMajor {
		return index / a.Columns, index % a.Columns
	}
	return index % a.Rows, index / a.Rows
}

// Grid pictures all the cells, or a window of them that holds the index in focus.
func (a Arrangement) Grid(title string, focus int, cellAt func(index int) spec.OffsetCell) spec.OffsetGrid {
	windowStart := func(at, length int) int {
		if at < maxOffsetSide {
			return 0
		}
		return min(at-2, length-maxOffsetSide)
	}
	row, column := a.placeOf(focus)
	grid := spec.OffsetGrid{
		Title: title, Rows: a.Rows, Columns: a.Columns,
		FirstRow: windowStart(row, a.Rows), FirstColumn: windowStart(column, a.Columns),
	}
	for i := range min(a.Rows, maxOffsetSide) {
		cells := make([]spec.OffsetCell, min(a.Columns, maxOffsetSide))
		for j := range cells {
			cells[j] = cellAt(a.IndexAt(grid.FirstRow+i, grid.FirstColumn+j))
		}
		grid.Cells = append(grid.Cells, cells)
	}
	return grid
}

// markedGrid pictures the cells around the first that has a mark. It looks no further than offsets are ever listed.
func (a Arrangement) markedGrid(title string, cellAt func(index int) spec.OffsetCell) spec.OffsetGrid {
	for index := range min(a.Rows*a.Columns, layout.MaxListed) {
		if cellAt(index).Mark != "" {
			return a.Grid(title, index, cellAt)
		}
	}
	return a.Grid(title, 0, cellAt)
}

// Offsets is a list of offsets, which may be too long to hold.
type Offsets struct {
	Arrangement
	at func(index int) int
}

// OffsetsOf returns a layout's.
func OffsetsOf(l layout.Layout) Offsets {
	return Offsets{Arrange(l), func(index int) int {
		offset, _ := l.Offset(index) // a grid holds only indices of the layout
		return offset
	}}
}

// Listed returns some offsets as one row.
func Listed(offsets []int) Offsets {
	return Offsets{Arrangement{Rows: 1, Columns: len(offsets)}, func(index int) int { return offsets[index] }}
}

func (o Offsets) size() int { return o.Rows * o.Columns }

// Plain pictures the offsets without marks.
func (o Offsets) Plain(title string) spec.OffsetGrid {
	return o.Grid(title, 0, func(index int) spec.OffsetCell { return spec.OffsetCell{Offset: o.at(index)} })
}

// Against pictures the offsets, and marks each that is not the one in want.
func (o Offsets) Against(title string, want Offsets) spec.OffsetGrid {
	return o.markedGrid(title, func(index int) spec.OffsetCell {
		cell := spec.OffsetCell{Offset: o.at(index)}
		if index >= want.size() {
			cell.Mark = spec.OffsetWrong
		} else if right := want.at(index); right != cell.Offset {
			cell.Mark, cell.Want = spec.OffsetWrong, &right
		}
		return cell
	})
}
