package figure

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Members are drawn whole if they fit the first two bounds, and otherwise a part of them.
const (
	maxWholeRows, maxWholeColumns = 12, 16
	maxPartRows, maxPartColumns   = 7, 9
	maxStrangers                  = 8
)

// window is the rows and columns of members that are drawn.
type window struct {
	members       model.Members
	width         int
	rows, columns []int
}

// placeCells picks the ranks to draw: all of a small group, and of a large one the rows and columns
// that hold the faults, their peers, the root and the faults' neighbours, for as long as there is room.
func placeCells(group model.Group, entries, blamed, peers []model.Rank) []spec.Cell {
	w := window{members: group.Members, width: rowWidth(group.Members)}
	focus := slices.Concat(blamed, peers, entries[:min(len(entries), maxPicturedPeers)])
	if w.height() <= maxWholeRows && w.width <= maxWholeColumns {
		w.rows, w.columns = upTo(w.height()), upTo(w.width)
	} else {
		w.surround(focus, len(blamed))
	}
	var cells []spec.Cell
	for _, row := range slices.Sorted(slices.Values(w.rows)) {
		for _, column := range slices.Sorted(slices.Values(w.columns)) {
			if index := row*w.width + column; index < w.members.Len() {
				cell := spec.Cell{Rank: w.members.RankAt(model.Index(index)), Row: row, Column: column}
				if group.Down.Contains(cell.Rank) {
					cell.Mark = spec.MarkDown
				}
				cells = append(cells, cell)
			}
		}
	}
	var strangers []model.Rank
	for _, rank := range focus {
		if !group.Has(rank) && !slices.Contains(strangers, rank) && len(strangers) < maxStrangers {
			cells = append(cells, spec.Cell{Rank: rank, Row: -1, Column: len(strangers), Mark: spec.MarkStranger})
			strangers = append(strangers, rank)
		}
	}
	for i := range cells {
		cells[i].Entry = slices.Contains(entries, cells[i].Rank)
	}
	return cells
}

// rowWidth is the size of a tile's last active dimension. Members in one line are folded once it gets long.
func rowWidth(members model.Members) int {
	if tile, ok := members.(model.Tile); ok {
		if active := slices.DeleteFunc(tile.Sizes(), func(size int) bool { return size == 1 }); len(active) > 1 {
			return active[len(active)-1]
		}
	}
	switch {
	case members.Len() <= 12:
		return members.Len()
	case members.Len() <= 8*maxWholeRows:
		return 8
	}
	return maxWholeColumns
}

func (w *window) height() int { return (w.members.Len()-1)/w.width + 1 }

// surround takes in the ranks of focus, and then the neighbours of the first few, which are the faults.
func (w *window) surround(focus []model.Rank, faults int) {
	var places [][2]int
	for _, rank := range focus {
		if index, ok := w.members.IndexOf(rank); ok {
			places = append(places, [2]int{int(index) / w.width, int(index) % w.width})
		}
	}
	if len(places) == 0 {
		places = [][2]int{{0, 0}}
	}
	for _, at := range places {
		w.add(at[0], at[1])
	}
	for _, at := range places[:min(len(places), max(faults, 1))] {
		for _, offset := range []int{-1, 1} {
			w.add(at[0]+offset, at[1])
			w.add(at[0], at[1]+offset)
		}
	}
	// A gap of one takes almost the room of what it leaves out.
	for _, column := range w.columns {
		if slices.Contains(w.columns, column+2) {
			w.add(w.rows[0], column+1)
		}
	}
}

func (w *window) add(row, column int) {
	with := func(list []int, item int) []int {
		if slices.Contains(list, item) {
			return list
		}
		return append(list, item)
	}
	rows, columns := with(w.rows, row), with(w.columns, column)
	inside := min(row, column) >= 0 && row < w.height() && column < w.width
	if inside && len(rows) <= maxPartRows && len(columns) <= maxPartColumns {
		w.rows, w.columns = rows, columns
	}
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
