package render

import "math"

// point is a place on a canvas, or the way from one place to another. Y grows downwards.
type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) length() float64       { return math.Hypot(p.x, p.y) }
func (p point) unit() point           { return p.times(1 / max(p.length(), 1e-9)) }

// left turns a direction a quarter of the way round, anticlockwise.
func (p point) left() point { return point{p.y, -p.x} }

// charWidth is enough for one cell of the monospace font in drawings.
const charWidth = 7.9

func textWidth(text string) float64 { return charWidth * float64(cells(text)) }

// canvas is an SVG drawing that grows to hold what is put on it.
type canvas struct {
	markup
	low, high point
	used      bool
}

func (c *canvas) cover(centre, half point) {
	low, high := centre.minus(half), centre.plus(half)
	if c.used {
		low, high = point{min(low.x, c.low.x), min(low.y, c.low.y)}, point{max(high.x, c.high.x), max(high.y, c.high.y)}
	}
	c.low, c.high, c.used = low, high, true
}

func (c *canvas) box(class string, centre, half point) {
	c.cover(centre, half)
	c.add(`<rect class="%v" x="%v" y="%v" width="%v" height="%v" rx="%v"/>`,
		class, centre.x-half.x, centre.y-half.y, 2*half.x, 2*half.y, min(8, half.x/2))
}

// label centres text on a point.
func (c *canvas) label(class string, centre point, text string) {
	c.cover(centre, point{textWidth(text) / 2, 8})
	c.add(`<text class="%v" x="%v" y="%v">%v</text>`, class, centre.x, centre.y, text)
}

// labelFrom starts text at a point.
func (c *canvas) labelFrom(class string, start point, text string) {
	c.cover(start.plus(point{textWidth(text) / 2, 0}), point{textWidth(text) / 2, 8})
	c.add(`<text class="start %v" x="%v" y="%v">%v</text>`, class, start.x, start.y, text)
}

func (c *canvas) line(class string, from, to point) {
	c.cover(from, point{})
	c.cover(to, point{})
	c.add(`<path class="%v" d="M%v %vL%v %v"/>`, class, from.x, from.y, to.x, to.y)
}

// curve is a cubic Bézier curve: its start, two control points and its end.
type curve [4]point

func straight(from, to point) curve { return bowed(from, to, 0) }

// bowed is a curve that bulges to its left.
func bowed(from, to point, bulge float64) curve {
	third := to.minus(from).times(1.0 / 3)
	aside := third.unit().left().times(bulge)
	return curve{from, from.plus(third).plus(aside), to.minus(third).plus(aside), to}
}

// loop leaves the top of a box and comes back to it.
func loop(centre, half point, extra float64) curve {
	start, end := centre.plus(point{-12, -half.y}), centre.plus(point{12, -half.y})
	return curve{start, start.plus(point{-20, -36 - extra}), end.plus(point{20, -36 - extra}), end}
}

// at is the point at t, from 0 at the start to 1 at the end.
func (k curve) at(t float64) point {
	u := 1 - t
	return k[0].times(u * u * u).plus(k[1].times(3 * u * u * t)).plus(k[2].times(3 * u * t * t)).plus(k[3].times(t * t * t))
}

// tagPlace is near the head of a long curve, where those that leave one cell together have parted.
func (k curve) tagPlace() point {
	length := k[3].minus(k[0]).length()
	return k.shaft().at(max(0.5, 1-math.Sqrt(12/max(length, 12))))
}

// shaft is the curve without the end that an arrow's head covers.
func (k curve) shaft() curve {
	head := k[3].minus(k[2]).unit().times(9)
	return curve{k[0], k[1], k[2].minus(head), k[3].minus(head)}
}

// arrow draws a curve with a head.
func (c *canvas) arrow(class string, k curve) {
	c.cover(k[0], point{})
	c.cover(k.at(0.5), point{6, 6})
	c.cover(k[3], point{4, 4})
	tip, k := k[3], k.shaft()
	neck, wing := k[3], tip.minus(k[3]).unit().left().times(4)
	a, b := neck.plus(wing), neck.minus(wing)
	c.add(`<g class="arrow %v"><path d="M%v %vC%v %v %v %v %v %v"/><polygon points="%v,%v %v,%v %v,%v"/></g>`,
		class, k[0].x, k[0].y, k[1].x, k[1].y, k[2].x, k[2].y, neck.x, neck.y,
		tip.x, tip.y, a.x, a.y, b.x, b.y)
}

// tag writes a short text, such as a step's number, on top of a line.
func (c *canvas) tag(class string, centre point, text string) {
	c.box("tag "+class, centre, point{3.3*float64(cells(text)) + 4, 7.5})
	c.label("small "+class, centre, text)
}

// edge is where the way from a box's centre towards a point leaves the box.
func edge(centre, half, towards point) point {
	way := towards.minus(centre).unit()
	return centre.plus(way.times(1 / max(math.Abs(way.x)/half.x, math.Abs(way.y)/half.y, 1e-9)))
}

// drawing adds a canvas to a page. It shrinks a little to fit a narrow window, and then scrolls.
func (m *markup) drawing(c *canvas, description string) {
	const margin = 6
	size := c.high.minus(c.low).plus(point{2 * margin, 2 * margin})
	m.add(`<div class="drawing"><svg role="img" aria-label="%v" viewBox="%v %v %v %v" style="width:%vpx;min-width:%vpx">`,
		description, c.low.x-margin, c.low.y-margin, size.x, size.y, size.x, 0.62*size.x)
	m.add("%v</svg></div>\n", c.escaped())
}

// overlay puts another canvas on top of this one.
func (c *canvas) overlay(top *canvas) {
	if top.used {
		c.cover(top.low, point{})
		c.cover(top.high, point{})
		c.add("%v", top.escaped())
	}
}
