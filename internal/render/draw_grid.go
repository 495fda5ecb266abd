package render

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A stored figure may come from anywhere, so what is drawn of it is bounded here.
const (
	maxGridCells  = 256
	maxGridArrows = 400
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

// gridDrawing places a grid's cells on a canvas.
type gridDrawing struct {
	canvas
	half, pitch    point
	centres        map[model.Rank]point
	marks          map[model.Rank]spec.Mark
	oneRow, tagged bool
}

func (m *markup) grid(grid *spec.Grid) {
	shown := grid.Cells[:min(len(grid.Cells), maxGridCells)]
	if len(shown) == 0 {
		return
	}
	d := gridDrawing{half: point{30, 22}, centres: map[model.Rank]point{}, marks: map[model.Rank]spec.Mark{}}
	for _, cell := range shown {
		d.half.x = max(d.half.x, textWidth(fmt.Sprint(cell.Rank))*0.55+8)
	}
	d.pitch = d.half.times(2).plus(point{54, 50})
	d.cells(shown)
	drawn := d.arrows(grid.Arrows[:min(len(grid.Arrows), maxGridArrows)], grid.Op)

	members := len(slices.DeleteFunc(slices.Clone(shown), func(cell spec.Cell) bool { return cell.Row < 0 }))
	caption := fmt.Sprintf("The %s has %s and %s.", cmp.Or(grid.Op, model.Broadcast),
		words.Count(grid.Members, "member"), words.Count(grid.Steps, "step"))
	if members < grid.Members || drawn < grid.Steps {
		caption += fmt.Sprintf(" Drawn: %s, and %s between them; steps to the others are not.",
			words.Count(members, "member"), words.Count(drawn, "step"))
	}
	if d.tagged {
		caption += " An arrow's number is its step's place in the list."
	}
	m.add(`<figure class="grid">`)
	m.drawing(&d.canvas, caption)
	m.add(`<figcaption>`)
	for _, style := range markStyles {
		if slices.ContainsFunc(shown, func(cell spec.Cell) bool { return cell.Mark == style.mark }) {
			meaning := style.outward
			if grid.Op.Inward() {
				meaning = style.inward
			}
			m.add(`<span class="key"><b class="%v">%v</b> %v</span> `, style.mark, style.word, meaning)
		}
	}
	if slices.ContainsFunc(shown, func(cell spec.Cell) bool { return cell.Entry && cell.Mark != "" }) {
		m.add(`<span class="key"><b class="entry">ring</b> the root</span> `)
	}
	m.add("<span class=\"caption\">%v</span></figcaption></figure>\n", caption)
}

// spread gives each row or column that is drawn a position, and leaves a gap where some are left out.
func spread(numbers []int, pitch float64) (positions map[int]float64, gaps []float64) {
	const gap = 28
	positions, at := map[int]float64{}, 0.0
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	for i, number := range numbers {
		if i > 0 && numbers[i-1] >= 0 && number != numbers[i-1]+1 {
			gaps, at = append(gaps, at+(gap-pitch)/2), at+gap
		}
		positions[number], at = at, at+pitch
	}
	return positions, gaps
}

func (d *gridDrawing) cells(cells []spec.Cell) {
	var rows, columns []int
	strangers := 0
	for _, cell := range cells {
		rows = append(rows, max(cell.Row, -1))
		if cell.Row >= 0 {
			columns = append(columns, cell.Column)
		}
	}
	ys, rowGaps := spread(rows, d.pitch.y)
	d.oneRow = len(ys) == 1
	xs, columnGaps := spread(columns, d.pitch.x)
	for _, cell := range cells {
		centre := point{xs[cell.Column], ys[max(cell.Row, -1)]}
		if cell.Row < 0 {
			centre.x, strangers = float64(strangers)*d.pitch.x, strangers+1
		}
		d.centres[cell.Rank], d.marks[cell.Rank] = centre, cell.Mark
		d.cell(cell, centre)
	}
	for _, y := range rowGaps {
		d.line("gap", point{-d.half.x, y}, point{slices.Max(slices.Collect(maps.Values(xs))) + d.half.x, y})
	}
	for _, x := range columnGaps {
		d.line("gap", point{x, -d.half.y}, point{x, slices.Max(slices.Collect(maps.Values(ys))) + d.half.y})
	}
}

func (d *gridDrawing) cell(cell spec.Cell, centre point) {
	style := styleOf(cell.Mark)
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
		d.label("small", centre.plus(point{0, 11}), style.word)
		centre.y -= 6
	}
	d.label("rank", centre, fmt.Sprint(cell.Rank))
	d.add(`</g>`)
}

// arrows draws the steps whose ends are both in the picture, the faulty ones on top, and returns how many.
func (d *gridDrawing) arrows(arrows []spec.Arrow, op model.Op) (drawn int) {
	var faulty, tags canvas
	between := map[[2]model.Rank]int{}
	for _, arrow := range arrows {
		from, hasFrom := d.centres[arrow.From]
		to, hasTo := d.centres[arrow.To]
		if !hasFrom || !hasTo {
			continue
		}
		pair := [2]model.Rank{min(arrow.From, arrow.To), max(arrow.From, arrow.To)}
		route := d.route(from, to, between[pair], arrow.Fault)
		between[pair]++
		layer, class, nearer := &d.canvas, "", d.marks[arrow.From]
		if op.Inward() {
			nearer = d.marks[arrow.To]
		}
		if arrow.Fault {
			layer, class = &faulty, "fault"
		} else if nearer == spec.MarkMissed || nearer == spec.MarkCutOff {
			class = "idle"
		}
		layer.arrow(class, route)
		if arrow.Number > 0 && (arrow.Fault || len(arrows) <= maxNumberedArrows) {
			tags.tag(class, route.tagPlace(), fmt.Sprint(arrow.Number))
		}
		drawn++
	}
	d.overlay(&faulty)
	d.overlay(&tags)
	d.tagged = tags.used
	return drawn
}

// route finds a way between two cells. Along a row or a column it arches over the cells between.
// Each earlier arrow between the same two pushes it further out.
func (d *gridDrawing) route(from, to point, earlier int, faulty bool) curve {
	way, extra := to.minus(from), 20*float64(min(earlier, 3))
	span := math.Abs(way.x)/d.pitch.x + math.Abs(way.y)/d.pitch.y
	reach := d.half.plus(point{3, 3})
	if span == 0 {
		return loop(from, reach, extra)
	}
	if way.x != 0 && way.y != 0 || span < 1.9 && earlier == 0 {
		bulge := 0.0
		if way.x != 0 && way.y != 0 {
			bulge = min(7*span, 40) + extra
		}
		guide := bowed(from, to, bulge)
		return bowed(edge(from, reach, guide[1]), edge(to, reach, guide[2]), bulge*0.7)
	}
	along := way.unit()
	aside := along.left()
	if faulty && d.oneRow { // there is room on the other side, clear of the sound steps
		aside = aside.times(-1)
	}
	side := point{aside.x * reach.x, aside.y * reach.y}
	start, end := from.plus(side).plus(along.times(10)), to.plus(side).minus(along.times(10))
	lift := aside.times(62*(span-0.5)/(span+1.5) + extra)
	return curve{start, start.plus(lift).plus(along.times(14)), end.plus(lift).minus(along.times(18)), end}
}
