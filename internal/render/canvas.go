package render

import (
	"math"
	"slices"
)

// point is a place on a canvas, or the way from one place to another. Y grows downwards.
type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) length() float64       { return math.Hypot(p.x, p.y) }
func (p point) unit() point           { return p.times(1 / max(p.length(), 1e-9)) }

// towards is the point at a distance from p on the way to q.
func (p point) towards(q point, distance float64) point {
	return p.plus(q.minus(p).unit().times(distance))
}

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
func loop(centre, half point) curve {
	start, end := centre.plus(point{-12, -half.y}), centre.plus(point{12, -half.y})
	return curve{start, start.plus(point{-20, -36}), end.plus(point{20, -36}), end}
}

// at is the point at t, from 0 at the start to 1 at the end.
func (k curve) at(t float64) point {
	u := 1 - t
	return k[0].times(u * u * u).plus(k[1].times(3 * u * u * t)).plus(k[2].times(3 * u * t * t)).plus(k[3].times(t * t * t))
}

// shaft is the curve without the end that an arrow's head covers.
func (k curve) shaft() curve {
	head := k[3].minus(k[2]).unit().times(headLength)
	return curve{k[0], k[1], k[2].minus(head), k[3].minus(head)}
}

// arrow draws a curve with a head.
func (c *canvas) arrow(class string, k curve) {
	c.cover(k[0], point{})
	c.cover(k.at(0.5), point{6, 6})
	shaft := k.shaft()
	c.add(`<g class="arrow %v"><path d="M%v %vC%v %v %v %v %v %v"/>`,
		class, shaft[0].x, shaft[0].y, shaft[1].x, shaft[1].y, shaft[2].x, shaft[2].y, shaft[3].x, shaft[3].y)
	c.head(shaft[3], k[3])
	c.add(`</g>`)
}

// wire draws an arrow through some points, with its corners rounded.
func (c *canvas) wire(class string, points ...point) {
	const radius = 5
	points = slices.Compact(points)
	last := len(points) - 1
	c.add(`<g class="arrow %v"><path d="M%v %v`, class, points[0].x, points[0].y)
	for i := 1; i < last; i++ {
		corner := points[i]
		before := corner.towards(points[i-1], radius)
		after := corner.towards(points[i+1], radius)
		c.cover(corner, point{2, 2})
		c.add(`L%v %vQ%v %v %v %v`, before.x, before.y, corner.x, corner.y, after.x, after.y)
	}
	neck := points[last].towards(points[last-1], headLength)
	c.add(`L%v %v"/>`, neck.x, neck.y)
	c.head(neck, points[last])
	c.add(`</g>`)
}

const headLength = 8

func (c *canvas) head(neck, tip point) {
	wing := tip.minus(neck).unit().left().times(4)
	a, b := neck.plus(wing), neck.minus(wing)
	c.cover(tip, point{4, 4})
	c.add(`<polygon points="%v,%v %v,%v %v,%v"/>`, tip.x, tip.y, a.x, a.y, b.x, b.y)
}

// edge is where the way from a box's centre towards a point leaves the box.
func edge(centre, half, towards point) point {
	way := towards.minus(centre).unit()
	return centre.plus(way.times(1 / max(math.Abs(way.x)/half.x, math.Abs(way.y)/half.y, 1e-9)))
}

const (
	drawingMargin = 4
	// leastScale is how far a drawing shrinks to fit a window before it scrolls. Its text stays above 10 pixels.
	leastScale = 0.85
)

func (c *canvas) size() point {
	return c.high.minus(c.low).plus(point{2 * drawingMargin, 2 * drawingMargin})
}

// leastWidth is the narrowest window that shows all of a drawing.
func (c *canvas) leastWidth() float64 { return leastScale * c.size().x }

// drawing adds a canvas to a page.
func (m *markup) drawing(c *canvas, description string) {
	size := c.size()
	m.scroller(c.leastWidth(), description)
	m.add(`<svg role="img" aria-label="%v" viewBox="%v %v %v %v" style="--width:%vpx;min-width:%vpx">`,
		description, c.low.x-drawingMargin, c.low.y-drawingMargin, size.x, size.y, size.x, c.leastWidth())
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
