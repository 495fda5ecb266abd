package render

import (
	"fmt"
	"io"

	"github.com/tilecheck/tilecheck/internal/render/figure"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// treeLimits is how much of a tree is drawn.
type treeLimits struct{ depth, rootChildren, otherChildren int }

// A routed tree of up to maxWholeTree ranks is drawn as far as wholeTree allows, and a larger one as far as treeTop.
const maxWholeTree = 64

var (
	wholeTree = treeLimits{depth: 12, rootChildren: maxWholeTree, otherChildren: maxWholeTree}
	treeTop   = treeLimits{depth: 2, rootChildren: 10, otherChildren: 2}
)

// WriteHTML draws the plan as one page: the steps over the members, each rank's peers, the tree and the tiles.
func (plan Plan) WriteHTML(w io.Writer) error {
	tree, err := plan.drawnTree()
	if err != nil {
		return err
	}
	var m markup
	m.add("<header class=\"plan\"><h1>%v</h1><p class=\"aside\">%v</p></header>\n", plan.title(), plan.about())
	m.notes(plan.Warnings)
	m.add("<h2>Steps</h2>\n")
	m.grid(figure.Plan(plan.Group(), plan.Op, plan.Ingress, plan.Outward))
	m.rankList(plan)
	if tree != nil {
		m.add("<h2>The %v tree</h2>\n<figure class=\"tree\">", plan.View)
		m.drawing(drawTrees([]*treeNode{tree}, plan.Op.Inward()), "The tree")
		m.add("<figcaption>The root is on the left, and each node's children are in order from the %v. "+
			"Those that are not drawn are counted.</figcaption></figure>\n", byDirection(plan.Op, "top", "bottom"))
	}
	m.add("<h2>Tiles</h2>\n")
	m.tiles(plan.Tile, plan.Tiling, plan.Op)
	_, err = io.WriteString(w, document(plan.title(), &m))
	return err
}

func (plan Plan) about() string {
	about := "every member is down, so there is no schedule"
	if plan.Ingress != nil {
		about = fmt.Sprintf("%s, %s rank %d, depth %d, %s %d", words.Count(plan.Group().LiveCount(), "live member"),
			byDirection(plan.Op, "from", "towards"), *plan.Ingress, plan.Depth, byDirection(plan.Op, "fan-out", "fan-in"), plan.FanOut)
	}
	if plan.Down.Len() > 0 {
		about += " · down: " + words.Clip(plan.Down.String(), 400)
	}
	return about
}

// drawnTree returns the chosen view, or nil if it is empty.
func (plan Plan) drawnTree() (*treeNode, error) {
	if plan.View == Routed {
		return plan.routedTree(), nil
	}
	labels, err := plan.labels()
	if err != nil {
		return nil, err
	}
	return nodesOf(labels, wholeTree.depth), nil
}

func nodesOf(tree *model.Tree[string], depth int) *treeNode {
	node := &treeNode{label: tree.Value}
	if depth == 0 && len(tree.Children) > 0 {
		node.rest = moreChildren(len(tree.Children))
		return node
	}
	for _, child := range tree.Children {
		node.children = append(node.children, nodesOf(child, depth-1))
	}
	return node
}

func moreChildren(count int) string { return words.Number(count) + " more" }

// routedTree returns the top of the tree of ranks. A rank whose children are left out says how many it has.
func (plan Plan) routedTree() *treeNode {
	if plan.Ingress == nil {
		return nil
	}
	limits := wholeTree
	if plan.Group().LiveCount() > maxWholeTree {
		limits = treeTop
	}
	type drawnRank struct {
		*treeNode
		depth, room, leftOut int
	}
	root := &treeNode{label: fmt.Sprint(*plan.Ingress)}
	drawn := map[model.Rank]*drawnRank{*plan.Ingress: {treeNode: root, room: limits.rootChildren}}
	for step := range plan.Outward {
		switch parent := drawn[step.From]; {
		case parent == nil:
		case parent.depth == limits.depth || len(parent.children) == parent.room:
			parent.leftOut++
		default:
			child := &treeNode{label: fmt.Sprint(step.To)}
			parent.children = append(parent.children, child)
			drawn[step.To] = &drawnRank{treeNode: child, depth: parent.depth + 1, room: limits.otherChildren}
		}
	}
	for _, rank := range drawn {
		if rank.leftOut > 0 {
			rank.rest = moreChildren(rank.leftOut)
		}
	}
	return root
}
