package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/render/figure"
	"github.com/tilecheck/tilecheck/internal/words"
)

// maxGridRows keeps the grid of a large layout to a screen or so.
const maxGridRows = 32

// arrangement has a tile's last dimension across, which is its layout's first mode.
func (d Layout) arrangement() figure.Arrangement {
	if d.tile == nil {
		return figure.Arrange(*d.layout)
	}
	across := d.layout.Parts()[0].Size()
	return figure.Arrangement{Rows: d.layout.Size() / across, Columns: across, RowMajor: true}
}

// drawGrid leaves out what does not fit, and counts it.
func (d Layout) drawGrid(p *page) {
	arranged := d.arrangement()
	rows, cols := arranged.Rows, arranged.Columns
	shownRows := min(rows, maxGridRows)
	side := len(strconv.Itoa(shownRows - 1))
	var shown [][]string // column by column, each under its heading
	width := 0
	for col := range cols {
		column, wider := []string{strconv.Itoa(col) + d.mark(false)}, width
		for row := range shownRows {
			column = append(column, d.cell(arranged.IndexAt(row, col)))
		}
		for _, text := range column {
			wider = max(wider, len(text)+1)
		}
		if side+len(" |")+(col+1)*wider > columns {
			break
		}
		shown, width = append(shown, column), wider
	}
	line := func(label string, at int) {
		text := fmt.Sprintf("%*s", side+len(" |"), label)
		for _, column := range shown {
			text += fmt.Sprintf("%*s", width, column[at])
		}
		p.line(text)
	}
	line("", 0)
	p.line(strings.Repeat(" ", side) + " +" + strings.Repeat("-", len(shown)*width))
	for row := range shownRows {
		line(strconv.Itoa(row)+" |", row+1)
	}
	if shownRows < rows || len(shown) < cols {
		p.wrap("", fmt.Sprintf("(%d of %s, %d of %s)",
			shownRows, words.Count(rows, "row"), len(shown), words.Count(cols, "column")))
	}
}

func (d Layout) cell(index int) string {
	offset, _ := d.layout.Offset(index) // the grid holds only indices of the layout
	return strconv.Itoa(d.start+offset) + d.mark(d.padded != nil && d.padded.IsPadding(offset))
}

// mark follows each number in the grid of a padded matrix.
func (d Layout) mark(isPadding bool) string {
	switch {
	case isPadding:
		return "*"
	case d.padded != nil:
		return " "
	}
	return ""
}
