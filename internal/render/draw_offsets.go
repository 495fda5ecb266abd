package render

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// A stored figure may come from anywhere, so what is drawn of it is bounded here.
const (
	maxOffsetGrids = 4
	maxOffsetSide  = 32
	maxCloseUpRows = 4
)

// offsetStyle is how the key shows a mark. Each has an outline or a pattern as well as a colour.
type offsetStyle struct {
	mark    spec.OffsetMark
	meaning string
	// fault is set if a close-up should show it.
	fault bool
}

var offsetStyles = []offsetStyle{
	{spec.OffsetWrong, "the right offset follows the →, if only one is right", true},
	{spec.OffsetRepeated, "another index gives this offset too", true},
	{spec.OffsetMissing, "nothing gives this offset", true},
	{spec.OffsetPadding, "outside the matrix", false},
	{spec.OffsetAsked, "the index that the call asks about", true},
}

func offsetStyleOf(mark spec.OffsetMark) offsetStyle {
	if i := slices.IndexFunc(offsetStyles, func(s offsetStyle) bool { return s.mark == mark }); i >= 0 {
		return offsetStyles[i]
	}
	return offsetStyle{}
}

// offsets draws layouts as tables of their offsets, in which a higher offset is a stronger colour.
func (m *markup) offsets(grids []spec.OffsetGrid) {
	marks := map[spec.OffsetMark]bool{}
	m.add(`<figure class="offsets"><div class="beside">`)
	for _, grid := range atMost(grids, maxOffsetGrids) {
		grid = offsetWindow(grid, 0, 0, maxOffsetSide, maxOffsetSide)
		if len(grid.Cells) == 0 {
			continue
		}
		m.add("<section><h4>%v</h4>", words.Clip(grid.Title, 300))
		m.offsetCloseUp(grid)
		m.offsetTable(grid)
		if rows, columns := len(grid.Cells), len(grid.Cells[0]); rows < grid.Rows || columns < grid.Columns {
			m.add(`<p class="aside">Drawn: %v of %v, and %v of %v.</p>`,
				rows, words.Count(grid.Rows, "row"), columns, words.Count(grid.Columns, "column"))
		}
		m.add("</section>")
		for _, cell := range slices.Concat(grid.Cells...) {
			marks[cell.Mark] = true
		}
	}
	m.add("</div><figcaption>")
	for _, style := range offsetStyles {
		if marks[style.mark] {
			m.key(string(style.mark), string(style.mark), style.meaning)
		}
	}
	m.add("<span class=\"caption\">A stronger colour is a higher offset.</span></figcaption></figure>\n")
}

// offsetWindow cuts some rows and columns from a grid's cells.
func offsetWindow(grid spec.OffsetGrid, top, left, rows, columns int) spec.OffsetGrid {
	var cells [][]spec.OffsetCell
	for _, row := range atMost(grid.Cells[top:], rows) {
		cells = append(cells, atMost(row[min(left, len(row)):], columns))
	}
	grid.FirstRow += top
	grid.FirstColumn += left
	grid.Cells = cells
	return grid
}

// offsetCloseUp draws the cells from just before the first fault, if a phone would show none.
func (m *markup) offsetCloseUp(grid spec.OffsetGrid) {
	cellWidth := offsetCellWidth(grid)
	fitting := max(int(phoneRoom/cellWidth)-1, 1)
	for column := range grid.Cells[0] {
		row := slices.IndexFunc(grid.Cells, func(row []spec.OffsetCell) bool {
			return column < len(row) && offsetStyleOf(row[column].Mark).fault
		})
		if row < 0 {
			continue
		}
		if column >= fitting {
			var part markup
			part.offsetTable(offsetWindow(grid, max(row-1, 0), column-min(fitting-1, 1), maxCloseUpRows, fitting))
			m.closeUp(cellWidth*float64(column+2), &part)
		}
		return
	}
}

func offsetCellWidth(grid spec.OffsetGrid) float64 {
	widest := textWidth(fmt.Sprint(max(grid.FirstRow, grid.FirstColumn) + maxOffsetSide))
	for _, cell := range slices.Concat(grid.Cells...) {
		widest = max(widest, textWidth(fmt.Sprint(cell.Offset)))
		if cell.Want != nil {
			widest = max(widest, textWidth(fmt.Sprint("→", *cell.Want)))
		}
	}
	return max(34, widest+8)
}

func (m *markup) offsetTable(grid spec.OffsetGrid) {
	highest := 1
	for _, cell := range slices.Concat(grid.Cells...) {
		highest = max(highest, cell.Offset)
	}
	width := offsetCellWidth(grid) * float64(len(grid.Cells[0])+1)
	m.scroller(width, words.Clip(grid.Title, 300))
	m.add(`<table style="width:%vpx"><tr><th></th>`, width)
	for column := range grid.Cells[0] {
		m.add(`<th scope="col">%v</th>`, grid.FirstColumn+column)
	}
	m.add("</tr>\n")
	for i, row := range grid.Cells {
		m.add(`<tr><th scope="row">%v</th>`, grid.FirstRow+i)
		for _, cell := range row {
			m.offsetCell(cell, highest)
		}
		m.add("</tr>\n")
	}
	m.add("</table></div>")
}

func (m *markup) offsetCell(cell spec.OffsetCell, highest int) {
	const strongest = 34 // per cent of the colour, which leaves the number easy to read
	switch mark := offsetStyleOf(cell.Mark).mark; {
	case mark == spec.OffsetWrong && cell.Want != nil:
		m.add(`<td class="wrong">%v<small>→%v</small></td>`, cell.Offset, *cell.Want)
	case mark != "":
		m.add(`<td class="%v">%v</td>`, mark, cell.Offset)
	default:
		m.add(`<td style="--shade:%v%%">%v</td>`, strongest*float64(max(cell.Offset, 0))/float64(highest), cell.Offset)
	}
}
