package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

const (
	maxTileDepth = 12
	// The tiles are as wide as their members need, between these bounds.
	leastTilesWidth, mostTilesWidth = 340.0, 940.0
	memberWidth                     = 46.0
	// A tile that is narrower than this is not drawn by itself.
	minTileWidth = 7.0
)

// piece is a tile of a split, or a run of like tiles that are too narrow to draw one by one.
type piece struct {
	tile  model.Tile
	role  tiling.Role
	count int
}

// tiles draws each split as a row of boxes under the box that is split, as wide as they have members.
// It stops where the boxes get too narrow, so it suits a tile of any size.
func (m *markup) tiles(whole model.Tile, cut model.Tiling, op model.Op) {
	const height = 30.0
	var c canvas
	members := float64(whole.Len())
	scale, all := min(max(memberWidth*members, leastTilesWidth), mostTilesWidth)/members, true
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
		if width > max(phoneRoom, textWidth(name)+20) { // its middle may be out of view
			c.labelFrom("small", point{left + 10, centre.y}, name)
		} else if 0.92*textWidth(name)+4 < width {
			c.label("small", centre, name)
		}
		c.add(`</g>`)
		if p.count > 1 || p.tile.Len() > 1 && (depth == maxTileDepth || width < 2*minTileWidth) {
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
	m.add(`<figcaption>`)
	m.key("anchor", "anchor", "keeps the root")
	m.key("sibling", "sibling", byDirection(op, "its root receives from the root above", "its root sends to the root above"))
	m.add("<span class=\"caption\">%v</span></figcaption></figure>\n", caption)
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
