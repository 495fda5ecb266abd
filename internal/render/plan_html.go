package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	maxPageDepth    = 12
	maxPageChildren = 16
	tilesWidth      = 940.0
	// A tile that is narrower than this is not drawn by itself.
	minTileWidth = 7.0
)

// WriteHTML draws the plan as one page: the steps over grid, if that is not nil, then the tree and the tiles.
func (plan Plan) WriteHTML(w io.Writer, grid *spec.Grid) error {
	tree, err := plan.labels()
	if err != nil {
		return err
	}
	var m markup
	about := "every member is down, so there is no schedule"
	if plan.Ingress != nil {
		about = plan.measures()
	}
	if plan.Down.Len() > 0 {
		about += " · down: " + words.Clip(plan.Down.String(), 400)
	}
	m.add("<header class=\"plan\"><h1>%v</h1><p class=\"aside\">%v</p></header>\n", plan.title(), about)
	m.notes(plan.Warnings)
	if grid != nil {
		m.add("<h2>Steps</h2>\n")
		m.grid(grid)
	}
	if tree.Value != "" {
		m.add("<h2>The %v tree</h2>\n", plan.View)
		m.tree(tree, plan.View != Routed || plan.Group().LiveCount() <= maxDrawnNodes)
	}
	m.add("<h2>Tiles</h2>\n")
	m.tiles(plan.Tile, plan.Tiling)
	_, err = io.WriteString(w, document(plan.title(), &m))
	return err
}

// tree draws a tree from left to right, with a row for each leaf.
func (m *markup) tree(root *model.Tree[string], whole bool) {
	half := point{16, 11}
	for node := range root.Preorder() {
		half.x = max(half.x, textWidth(node.Value)/2+8)
	}
	var c canvas
	row := 0.0
	var draw func(node *model.Tree[string], depth int)
	draw = func(node *model.Tree[string], depth int) {
		centre := point{float64(depth) * (2*half.x + 36), row}
		c.box("face", centre, half)
		c.label("", centre, node.Value)
		for i, child := range node.Children {
			if i > 0 {
				row += 2*half.y + 7
			}
			start, end := centre.plus(point{half.x, 0}), point{centre.x + half.x + 36, row}
			c.add(`<path class="branch" d="M%v %vh16V%vH%v"/>`, start.x, start.y, end.y, end.x)
			if i == maxPageChildren || depth == maxPageDepth {
				c.labelFrom("", end.plus(point{6, 0}), "…")
				whole = false
				return
			}
			draw(child, depth+1)
		}
	}
	draw(root, 0)
	caption := "The root is on the left, and each node's children are in order from the top."
	if !whole {
		caption += " Only the top of the tree is drawn; --format json or dot has all of it."
	}
	m.add(`<figure class="tree">`)
	m.drawing(&c, "The tree")
	m.add("<figcaption>%v</figcaption></figure>\n", caption)
}

// piece is a tile of a split, or a run of like tiles that are too narrow to draw one by one.
type piece struct {
	tile  model.Tile
	role  tiling.Role
	count int
}

// tiles draws each split as a row of boxes under the box that is split, as wide as they have members.
// It stops where the boxes get too narrow, so it suits a tile of any size.
func (m *markup) tiles(whole model.Tile, cut model.Tiling) {
	const height = 30.0
	var c canvas
	scale, all := tilesWidth/float64(whole.Len()), true
	var draw func(p piece, left float64, depth int)
	draw = func(p piece, left float64, depth int) {
		width, name := scale*float64(p.count*p.tile.Len()), p.tile.String()
		if p.tile.Len() == 1 {
			name = fmt.Sprint(p.tile.Root())
		}
		if p.count > 1 {
			name = fmt.Sprintf("%s like %s", words.Count(p.count, "tile"), p.tile)
		}
		centre := point{left + width/2, float64(depth) * (height + 4)}
		c.add(`<g><title>%v, %v</title>`, name, p.role)
		c.box("tile "+string(p.role), centre, point{max(width/2-1.5, 0.5), height / 2})
		if 0.85*textWidth(name)+4 < width {
			c.label("small", centre, name)
		}
		c.add(`</g>`)
		if p.count > 1 || p.tile.Len() > 1 && (depth == maxPageDepth || width < 2*minTileWidth) {
			all = false
		} else if p.tile.Len() > 1 {
			for _, child := range piecesOf(p.tile, cut, scale) {
				draw(child, left, depth+1)
				left += scale * float64(child.count*child.tile.Len())
			}
		}
	}
	draw(piece{whole, tiling.Root, 1}, 0, 0)
	caption := "Each tile is cut into those below it, whichever ranks are down."
	if !all {
		caption += " The smallest and deepest tiles are not drawn."
	}
	m.add(`<figure class="tiles">`)
	m.drawing(&c, "The tiles")
	m.add(`<figcaption><span class="key"><b class="anchor">anchor</b> keeps the root</span> `+
		`<span class="key"><b class="sibling">sibling</b> its root is sent to</span> `+
		"<span class=\"caption\">%v</span></figcaption></figure>\n", caption)
}

// piecesOf splits a tile that has been routed, so the split is lawful. The pieces are in coordinate order.
func piecesOf(tile model.Tile, cut model.Tiling, scale float64) []piece {
	split := cut.Split(tile.Sizes())
	var pieces []piece
	add := func(run model.Run, role tiling.Role) {
		start := slices.Clone(run.First.Start)
		for range run.Count {
			root, _ := tile.RankOf(start)
			child, _ := model.NewTile(root, run.First.Sizes, tile.Strides())
			if scale*float64(child.Len()) < minTileWidth {
				pieces = append(pieces, piece{child, role, run.Count})
				return
			}
			pieces = append(pieces, piece{child, role, 1})
			start[run.Dim] += run.First.Sizes[run.Dim]
		}
	}
	add(model.Run{First: split.Anchor, Count: 1}, tiling.Anchor)
	for _, run := range split.Siblings {
		add(run, tiling.Sibling)
	}
	slices.SortFunc(pieces, func(a, b piece) int {
		i, _ := tile.IndexOf(a.tile.Root())
		j, _ := tile.IndexOf(b.tile.Root())
		return cmp.Compare(i, j)
	})
	return pieces
}
