package layout

import (
	"fmt"
	"iter"
)

// Shape2D is a number of rows and of columns.
type Shape2D struct {
	Rows int `json:"rows"`
	Cols int `json:"cols"`
}

func (s Shape2D) String() string { return fmt.Sprintf("%dx%d", s.Rows, s.Cols) }

func (s Shape2D) holds(row, col int) bool {
	return 0 <= row && row < s.Rows && 0 <= col && col < s.Cols
}

// Padded is a matrix rounded up to whole tiles of sublanes x lanes, and stored tile after tile.
// Tiles go row by row, and so do the elements of a tile. Use [NewPadded] to make one.
type Padded struct {
	matrix, tile, grid Shape2D // grid counts tiles
	layout             Layout
}

// NewPadded refuses a size below 1, and storage that reaches the limit of 2^62.
func NewPadded(matrix, tile Shape2D) (Padded, error) {
	if !matrix.holds(0, 0) || !tile.holds(0, 0) {
		return Padded{}, fmt.Errorf("the sizes of a %v matrix in %v tiles are not all positive", matrix, tile)
	}
	grid := Shape2D{ceilDiv(matrix.Rows, tile.Rows), ceilDiv(matrix.Cols, tile.Cols)}
	area := times(tile.Rows, tile.Cols)
	l, err := New(
		List(Ints(tile.Rows, grid.Rows), Ints(tile.Cols, grid.Cols)),
		List(Ints(tile.Cols, times(area, grid.Cols)), Ints(1, area)))
	if err != nil {
		return Padded{}, err
	}
	return Padded{matrix, tile, grid, l}, nil
}

// Matrix returns the shape without padding.
func (p Padded) Matrix() Shape2D { return p.matrix }

// Tile returns the shape of one tile: its sublanes and its lanes.
func (p Padded) Tile() Shape2D { return p.tile }

// Shape returns the shape with padding.
func (p Padded) Shape() Shape2D { return Shape2D{p.grid.Rows * p.tile.Rows, p.grid.Cols * p.tile.Cols} }

// Layout returns ((S,R/S),(L,C/L)):((L,S*C),(1,S*L)), for S x L tiles and the padded shape R x C.
func (p Padded) Layout() Layout { return p.layout }

// Offset returns where an element or a piece of padding is stored.
func (p Padded) Offset(row, col int) (int, error) {
	if !p.Shape().holds(row, col) {
		return 0, fmt.Errorf("(%d,%d) is outside the padded shape %v", row, col, p.Shape())
	}
	return p.layout.Offset(row + col*p.Shape().Rows)
}

// Coordinate is the inverse of [Padded.Offset].
func (p Padded) Coordinate(offset int) (row, col int, err error) {
	if size := p.Shape().Rows * p.Shape().Cols; offset < 0 || offset >= size {
		return 0, 0, fmt.Errorf("the offset %d is outside the %d that %v takes up", offset, size, p.Shape())
	}
	area := p.tile.Rows * p.tile.Cols
	tile, within := offset/area, offset%area
	return tile/p.grid.Cols*p.tile.Rows + within/p.tile.Cols, tile%p.grid.Cols*p.tile.Cols + within%p.tile.Cols, nil
}

// TileBase returns the offset of a tile's first element.
func (p Padded) TileBase(tileRow, tileCol int) (int, error) {
	if !p.grid.holds(tileRow, tileCol) {
		return 0, fmt.Errorf("the tile (%d,%d) is outside the grid of %v tiles", tileRow, tileCol, p.grid)
	}
	return p.Offset(tileRow*p.tile.Rows, tileCol*p.tile.Cols)
}

// IsPadding reports whether an offset holds anything but an element of the matrix.
func (p Padded) IsPadding(offset int) bool {
	row, col, err := p.Coordinate(offset)
	return err != nil || !p.matrix.holds(row, col)
}

// Elements yields the offsets of the matrix's own elements, row by row.
func (p Padded) Elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		modes, rows := p.layout.Modes(), p.Shape().Rows
		for i := range p.matrix.Rows * p.matrix.Cols {
			if !yield(offsetIn(modes, i/p.matrix.Cols+i%p.matrix.Cols*rows)) {
				return
			}
		}
	}
}
