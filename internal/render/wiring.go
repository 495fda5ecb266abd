package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// wiring lays out a grid so that no step crosses a cell or a number. Steps run in the channels between the cells:
// out of a side of the parent, which is the end nearer the root, along the channel beside its column, along
// the channel above the child's row, and down into the child. The steps of one parent share a track.
type wiring struct {
	half          point // of a cell
	places        map[model.Rank]place
	rows, columns axis
	wires         []wire
	// ports counts the wires of each child, and cutAway each parent's steps to ranks that are not among the cells.
	ports, cutAway map[model.Rank]int
}

// place counts the rows and the columns that are drawn, from 0.
type place struct{ row, column int }

// wire is a step that has both ends among the cells.
type wire struct {
	spec.Arrow
	parent, child model.Rank
	// port is its position among the wires of its child.
	port int
}

// axis is the rows or the columns of a grid, each with a channel before it and one after it.
type axis struct {
	// numbers is their places among all the members.
	numbers       []int
	before, after []channel
	centres       []float64
	// breaks is where some are left out.
	breaks []float64
}

// The distances within a channel.
const (
	trackPitch = 6.0
	// besideColumn leaves room for an arrow's head before the first track, and aboveRow for a step's number too.
	besideColumn = 14.0
	aboveRow     = 23.0
	emptyChannel = 6.0
	breakWidth   = 12.0
)

func newWiring(cells []spec.Cell, arrows []spec.Arrow, op model.Op) *wiring {
	w := &wiring{half: point{24, 19}, ports: map[model.Rank]int{}, cutAway: map[model.Rank]int{}}
	w.place(cells)
	for _, arrow := range arrows {
		w.connect(arrow, op)
	}
	w.columns.spread(w.half.x, besideColumn)
	w.rows.spread(w.half.y, aboveRow)
	return w
}

// place puts ranks that are not members side by side, in a row above the others.
func (w *wiring) place(cells []spec.Cell) {
	var rows, columns []int
	for _, cell := range cells {
		w.half.x = max(w.half.x, textWidth(fmt.Sprint(cell.Rank))*0.55+6)
		rows = append(rows, max(cell.Row, -1))
		if cell.Row >= 0 {
			columns = append(columns, cell.Column)
		}
	}
	w.rows.numbers = slices.Compact(slices.Sorted(slices.Values(rows)))
	w.columns.numbers = slices.Compact(slices.Sorted(slices.Values(columns)))
	w.places = map[model.Rank]place{}
	strangers := 0
	for _, cell := range cells {
		at := place{slices.Index(w.rows.numbers, max(cell.Row, -1)), slices.Index(w.columns.numbers, cell.Column)}
		if cell.Row < 0 {
			at.column = strangers
			strangers++
		}
		w.places[cell.Rank] = at
	}
	w.rows.dig(len(w.rows.numbers))
	w.columns.dig(max(len(w.columns.numbers), strangers))
}

func (a *axis) dig(count int) { a.before, a.after = make([]channel, count), make([]channel, count) }

// exit returns the channel that a step takes from its parent, and its side: 1 for the right, or -1 for the left.
func (w *wiring) exit(from, to place) (c *channel, side int) {
	if to.column > from.column {
		return &w.columns.after[from.column], 1
	}
	return &w.columns.before[from.column], -1
}

// connect claims the stretches of two channels that a step needs. Along a channel, cells and the channels that
// cross it take turns, so each row or column has two positions.
func (w *wiring) connect(arrow spec.Arrow, op model.Op) {
	parent, child := arrow.From, arrow.To
	if op.Inward() {
		parent, child = child, parent
	}
	from, hasParent := w.places[parent]
	to, hasChild := w.places[child]
	if !hasParent || !hasChild {
		w.cutAway[parent]++
		return
	}
	w.wires = append(w.wires, wire{arrow, parent, child, w.ports[child]})
	w.ports[child]++
	exit, side := w.exit(from, to)
	exit.claim(parent, 2*from.row, 2*to.row-1)
	w.rows.before[to.row].claim(parent, 2*from.column+side, 2*to.column)
}

// spread places each row or column, leaving room for its channels, whose first tracks are at some distance from it.
func (a *axis) spread(half, firstTrack float64) {
	room := func(c channel) float64 {
		if len(c) == 0 {
			return emptyChannel
		}
		return firstTrack + trackPitch*(float64(c.layTracks())-0.5)
	}
	at := 0.0
	for i := range a.before {
		if i > 0 && i < len(a.numbers) && a.numbers[i-1] >= 0 && a.numbers[i] != a.numbers[i-1]+1 {
			a.breaks = append(a.breaks, at+breakWidth/2)
			at += breakWidth
		}
		centre := at + room(a.before[i]) + half
		a.centres = append(a.centres, centre)
		at = centre + half + room(a.after[i])
	}
}

func (w *wiring) centre(rank model.Rank) point {
	return point{w.columns.centres[w.places[rank].column], w.rows.centres[w.places[rank].row]}
}

// route returns the ends and the corners of a wire, from its parent to its child.
func (w *wiring) route(wire wire) []point {
	const clearance = 3
	from, to := w.places[wire.parent], w.places[wire.child]
	exit, side := w.exit(from, to)
	outside := func(distance float64) point {
		return w.centre(wire.parent).plus(point{float64(side) * (w.half.x + distance), 0})
	}
	turn := outside(besideColumn + trackPitch*exit.trackOf(wire.parent))
	top := w.port(wire)
	y := top.y - aboveRow - trackPitch*w.rows.before[to.row].trackOf(wire.parent)
	return []point{outside(clearance), turn, {turn.x, y}, {top.x, y}, {top.x, top.y - clearance}}
}

// port is where a wire meets the top of its child.
func (w *wiring) port(wire wire) point {
	count := float64(w.ports[wire.child])
	pitch := min(11, 2*w.half.x/count)
	return w.centre(wire.child).plus(point{pitch * (float64(wire.port) - (count-1)/2), -w.half.y})
}

// numberPlace is beside a wire's port. Only the outer two of a child's wires have room there.
func (w *wiring) numberPlace(wire wire) (centre point, room bool) {
	aside := textWidth(fmt.Sprint(wire.Number))/2 + 5
	last := wire.port == w.ports[wire.child]-1
	if !last {
		aside = -aside
	}
	return w.port(wire).plus(point{aside, -12}), last || wire.port == 0
}

// channel is the stretches that parents have claimed of the room beside a column or above a row.
type channel []stretch

type stretch struct {
	parent    model.Rank
	low, high int
	// track counts away from the cells, from 0.
	track int
}

func (c channel) find(parent model.Rank) int {
	return slices.IndexFunc(c, func(s stretch) bool { return s.parent == parent })
}

func (c channel) trackOf(parent model.Rank) float64 { return float64(c[c.find(parent)].track) }

func (c *channel) claim(parent model.Rank, from, to int) {
	if i := c.find(parent); i >= 0 {
		s := &(*c)[i]
		s.low, s.high = min(s.low, from, to), max(s.high, from, to)
		return
	}
	*c = append(*c, stretch{parent: parent, low: min(from, to), high: max(from, to)})
}

// layTracks gives each stretch, shortest first, the nearest track that is free for it. It returns how many there are.
func (c channel) layTracks() (tracks int) {
	slices.SortStableFunc(c, func(a, b stretch) int { return cmp.Compare(a.high-a.low, b.high-b.low) })
	for i := range c {
		s := &c[i]
		collides := func(laid stretch) bool { return laid.track == s.track && laid.low <= s.high && s.low <= laid.high }
		for slices.ContainsFunc(c[:i], collides) {
			s.track++
		}
		tracks = max(tracks, s.track+1)
	}
	return tracks
}
