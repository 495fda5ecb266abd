package tiling

import "github.com/tilecheck/tilecheck/model"

// Role says how a tile came out of its parent.
type Role string

// The roles in a decomposition.
const (
	Root    Role = "root"
	Anchor  Role = "anchor"
	Sibling Role = "sibling"
)

// Part is a tile in a decomposition.
type Part struct {
	Tile model.Tile
	Role Role
}

// Decompose returns the decomposition view: every tile that the tiling makes, with each tile's
// anchor as its last child. The hop view is [Contract] of it, the send view is [Sends] of that,
// and the routed view is [model.Schedule.Tree].
func Decompose(tile model.Tile, tiling model.Tiling) (*model.Tree[Part], error) {
	if err := model.CheckEnumerable(tile.Len()); err != nil {
		return nil, err
	}
	tree := &model.Tree[Part]{Value: Part{tile, Root}}
	for node := range tree.Preorder() {
		parts, err := cut(node.Value.Tile, tiling)
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			node.Children = append(node.Children, &model.Tree[Part]{Value: part})
		}
	}
	return tree, nil
}

func cut(tile model.Tile, tiling model.Tiling) ([]Part, error) {
	if tile.Len() == 1 {
		return nil, nil
	}
	split, err := safeSplit(tiling, tile.Sizes())
	if err != nil {
		return nil, err
	}
	var parts []Part
	strides := tile.Strides()
	for _, run := range append(split.Siblings[:len(split.Siblings):len(split.Siblings)], model.Run{First: split.Anchor, Count: 1}) {
		for i := range run.Count {
			offset := dot(run.First.Start, strides) + i*run.First.Sizes[run.Dim]*strides[run.Dim]
			child, err := model.NewTile(tile.Root()+model.Rank(offset), run.First.Sizes, strides)
			if err != nil {
				return nil, err
			}
			parts = append(parts, Part{child, Sibling})
		}
	}
	parts[len(parts)-1].Role = Anchor
	return parts, nil
}

// Contract returns the hop view: a tile's children are its siblings, then its anchor's children.
func Contract(decomposition *model.Tree[Part]) *model.Tree[Part] {
	hops := &model.Tree[Part]{Value: decomposition.Value, Children: decomposition.Children}
	for node := range hops.Preorder() {
		pending := node.Children
		node.Children = nil
		for len(pending) > 0 {
			child := *pending[0]
			pending = pending[1:]
			if child.Value.Role == Anchor {
				pending = child.Children
			} else {
				node.Children = append(node.Children, &child)
			}
		}
	}
	return hops
}

// Sends returns the send view of a hop tree: each tile's root sends to the roots of its children.
func Sends(hops *model.Tree[Part]) *model.Tree[model.Tile] {
	var path []*model.Tree[model.Tile]
	for hop, depth := range hops.Preorder() {
		node := &model.Tree[model.Tile]{Value: hop.Value.Tile}
		if depth > 0 {
			path[depth-1].Children = append(path[depth-1].Children, node)
		}
		path = append(path[:depth], node)
	}
	return path[0]
}
