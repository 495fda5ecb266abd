package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A stored figure may come from anywhere, so what is drawn of it is bounded here.
const (
	maxGridCells    = 256
	maxGridArrows   = 400
	maxCloseUpRanks = 32
	// maxNumberedArrows is how many steps can all have their numbers shown. Faulty ones always do.
	maxNumberedArrows = 24
)

// markStyle is how a mark is shown: by a word in the cell and the cell's outline, as well as by colour.
type markStyle struct {
	mark            spec.Mark
	word            string
	outward, inward string // its meaning, by the direction of the steps
}

var markStyles = []markStyle{
	{spec.MarkMissed, "missed", "never receives", "never sends"},
	{spec.MarkTwice, "twice", "receives too often", "sends too often"},
	{spec.MarkCutOff, "cut off", "no path from the root", "no path to the root"},
	{spec.MarkBlamed, "fault", "named above", "named above"},
	{spec.MarkDown, "down", "has failed", "has failed"},
	{spec.MarkStranger, "outside", "not a member", "not a member"},
}

func styleOf(mark spec.Mark) markStyle {
	if i := slices.IndexFunc(markStyles, func(s markStyle) bool { return s.mark == mark }); i >= 0 {
		return markStyles[i]
	}
	return markStyle{}
}

func (m *markup) grid(grid *spec.Grid) {
	cells := atMost(grid.Cells, maxGridCells)
	if len(cells) == 0 {
		return
	}
	arrows := atMost(grid.Arrows, maxGridArrows)
	whole := drawGrid(cells, arrows, grid.Op)
	caption := gridCaption(grid, whole)
	m.add(`<figure class="grid">`)
	if part := drawFaults(cells, arrows, grid.Op); part != nil {
		var closeUp markup
		closeUp.drawing(&part.canvas, "The ranks at fault and their peers")
		if slices.ContainsFunc(cells, func(cell spec.Cell) bool { return part.beyond(cell) > 0 }) {
			closeUp.add(`<p class="aside">+n counts the steps of a rank that lead on out of the close-up.</p>`)
		}
		m.closeUp(whole.leastWidth(), &closeUp)
	}
	m.drawing(&whole.canvas, caption)
	m.add(`<figcaption>`)
	m.gridKey(cells, grid.Op)
	m.add("<span class=\"caption\">%v</span></figcaption></figure>\n", caption)
}

func gridCaption(grid *spec.Grid, d *gridDrawing) string {
	caption := fmt.Sprintf("The %s has %s and %s.", cmp.Or(grid.Op, model.Broadcast),
		words.Count(grid.Members, "member"), words.Count(grid.Steps, "step"))
	if d.members < grid.Members || len(d.wires) < grid.Steps {
		caption += fmt.Sprintf(" Drawn: %s, and %s between them.", words.Count(d.members, "member"), words.Count(len(d.wires), "step"))
	}
	if d.numbered {
		caption += " An arrow's number is its step's place in the list."
	}
	return caption
}

func (m *markup) gridKey(cells []spec.Cell, op model.Op) {
	for _, style := range markStyles {
		if slices.ContainsFunc(cells, func(cell spec.Cell) bool { return cell.Mark == style.mark }) {
			m.key(string(style.mark), style.word, byDirection(op, style.outward, style.inward))
		}
	}
	if slices.ContainsFunc(cells, func(cell spec.Cell) bool { return cell.Entry && (cell.Mark != "" || cell.Beyond > 0) }) {
		m.key("entry", "ring", "the root")
	}
	if slices.ContainsFunc(cells, func(cell spec.Cell) bool { return cell.Beyond > 0 }) {
		m.key("beyond", "+n", byDirection(op, "sends to", "receives from")+" n ranks that are not drawn")
	}
}

// byDirection picks the word for steps that lead away from the root, or the one for steps that lead to it.
func byDirection(op model.Op, outward, inward string) string {
	if op.Inward() {
		return inward
	}
	return outward
}

// drawFaults draws as many of the faulty ranks' columns, and then of their peers', as fit a phone.
// It returns nil if no rank is at fault.
func drawFaults(cells []spec.Cell, arrows []spec.Arrow, op model.Op) *gridDrawing {
	byRank := map[model.Rank]spec.Cell{}
	var faults, peers []spec.Cell
	for _, cell := range cells {
		byRank[cell.Rank] = cell
		if cell.Mark != "" && cell.Mark != spec.MarkDown && cell.Mark != spec.MarkCutOff {
			faults = append(faults, cell)
		}
	}
	if faults == nil { // a cycle has no rank at its head
		faults = slices.DeleteFunc(slices.Clone(cells), func(cell spec.Cell) bool { return cell.Mark != spec.MarkCutOff })
	}
	marked := slices.Clone(faults)
	for _, arrow := range arrows {
		from, hasFrom := byRank[arrow.From]
		to, hasTo := byRank[arrow.To]
		switch {
		case !hasFrom || !hasTo:
		case arrow.Fault:
			faults = append(faults, to, from)
		case slices.Contains(marked, from) || slices.Contains(marked, to):
			peers = append(peers, from, to)
		}
	}
	var drawn *gridDrawing
	rows, columns := map[int]bool{}, map[int]bool{}
	for _, next := range atMost(slices.Concat(faults, peers), maxCloseUpRanks) {
		if rows[next.Row] && columns[next.Column] {
			continue
		}
		rows[next.Row], columns[next.Column] = true, true
		kept := slices.DeleteFunc(slices.Clone(cells), func(cell spec.Cell) bool { return !rows[cell.Row] || !columns[cell.Column] })
		wider := drawGrid(kept, arrows, op)
		if drawn != nil && wider.leastWidth() > phoneRoom {
			break
		}
		drawn = wider
	}
	return drawn
}

// gridDrawing is some cells and the steps between them, on a canvas.
type gridDrawing struct {
	canvas
	*wiring
	members int
	// sparse is set if every step has room for its number, and numbered once one is shown.
	sparse, numbered bool
}

func drawGrid(cells []spec.Cell, arrows []spec.Arrow, op model.Op) *gridDrawing {
	d := &gridDrawing{wiring: newWiring(cells, arrows, op), sparse: len(arrows) <= maxNumberedArrows}
	for _, cell := range cells {
		d.cell(cell)
		if cell.Row >= 0 {
			d.members++
		}
	}
	low, high := d.low, d.high
	for _, y := range d.rows.breaks {
		d.line("gap", point{low.x, y}, point{high.x, y})
	}
	for _, x := range d.columns.breaks {
		d.line("gap", point{x, low.y}, point{x, high.y})
	}
	d.steps(cells, op)
	return d
}

// beyond counts the steps that lead on from a cell out of the drawing. It is 0 for a cell that is not drawn.
func (d *gridDrawing) beyond(cell spec.Cell) int {
	if _, drawn := d.places[cell.Rank]; !drawn {
		return 0
	}
	return cell.Beyond + d.cutAway[cell.Rank]
}

func (d *gridDrawing) cell(cell spec.Cell) {
	style, centre := styleOf(cell.Mark), d.centre(cell.Rank)
	if beyond := d.beyond(cell); beyond > 0 {
		style.word = cmp.Or(style.word, fmt.Sprint("+", beyond))
	}
	d.add(`<g class="cell %v">`, style.mark)
	if cell.Entry {
		d.box("ring", centre, d.half.plus(point{3, 3}))
		style.word = cmp.Or(style.word, "root")
	}
	d.box("face", centre, d.half)
	if cell.Mark == spec.MarkDown {
		corner := d.half.minus(point{3, 3})
		d.line("cross", centre.minus(corner), centre.plus(corner))
		corner.y = -corner.y
		d.line("cross", centre.minus(corner), centre.plus(corner))
	}
	if style.word != "" {
		d.add(`<text class="small word" x="%v" y="%v">%v</text>`, centre.x, centre.y+9, style.word)
		centre.y -= 7
	}
	d.label("rank", centre, fmt.Sprint(cell.Rank))
	d.add(`</g>`)
}

// steps draws the wires, with the faulty ones on top.
func (d *gridDrawing) steps(cells []spec.Cell, op model.Op) {
	idle := map[model.Rank]bool{}
	for _, cell := range cells {
		idle[cell.Rank] = cell.Mark == spec.MarkMissed || cell.Mark == spec.MarkCutOff
	}
	var faulty canvas
	for _, w := range d.wires {
		layer, class := &d.canvas, ""
		if w.Fault {
			layer, class = &faulty, "fault"
		} else if idle[w.parent] {
			class = "idle"
		}
		points := d.route(w)
		if op.Inward() {
			slices.Reverse(points)
		}
		layer.wire(class, points...)
		if at, room := d.numberPlace(w); room && w.Number > 0 && (w.Fault || d.sparse) {
			layer.label("small step "+class, at, fmt.Sprint(w.Number))
			d.numbered = true
		}
	}
	d.overlay(&faulty)
}
