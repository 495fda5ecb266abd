package render

// treeNode is a box of a tree that is drawn.
type treeNode struct {
	label, class string
	// heavy is set if the arrow between it and its parent is at fault.
	heavy    bool
	children []*treeNode
	// rest, if set, stands after the children for those that are left out.
	rest string
}

// treeDrawing draws trees from left to right, with a row for each leaf.
type treeDrawing struct {
	canvas
	heavy canvas
	// inward turns the arrows towards the roots.
	inward bool
	// widths is that of the widest box at each depth.
	widths []float64
	y      float64
}

const treeRowPitch, treeBoxHeight, treeBranchWidth = 30.0, 23.0, 34.0

func drawTrees(roots []*treeNode, inward bool) *canvas {
	d := &treeDrawing{inward: inward}
	for _, root := range roots {
		d.measure(root, 0)
	}
	for _, root := range roots {
		d.node(root, 0, 0)
		d.y += treeRowPitch + 8
	}
	d.overlay(&d.heavy)
	return &d.canvas
}

func (d *treeDrawing) measure(node *treeNode, depth int) {
	if depth == len(d.widths) {
		d.widths = append(d.widths, 30)
	}
	d.widths[depth] = max(d.widths[depth], textWidth(node.label)+14)
	for _, child := range node.children {
		d.measure(child, depth+1)
	}
}

func (d *treeDrawing) node(node *treeNode, depth int, left float64) {
	half := point{d.widths[depth] / 2, treeBoxHeight / 2}
	centre := point{left + half.x, d.y}
	d.add(`<g class="cell %v">`, node.class)
	d.box("face", centre, half)
	d.label("", centre, node.label)
	d.add(`</g>`)
	side := centre.plus(point{half.x, 0})
	for i, child := range node.children {
		if i > 0 {
			d.y += treeRowPitch
		}
		d.branch(side, child.heavy)
		d.node(child, depth+1, side.x+treeBranchWidth)
	}
	if node.rest != "" {
		if len(node.children) > 0 {
			d.y += treeRowPitch
		}
		d.branch(side, false)
		d.labelFrom("small", point{side.x + treeBranchWidth + 2, d.y}, node.rest)
	}
}

// branch joins the side of a box to the present row.
func (d *treeDrawing) branch(side point, heavy bool) {
	trunk := side.x + treeBranchWidth/2
	from, to := side.plus(point{2, 0}), point{side.x + treeBranchWidth - 2, d.y}
	if d.inward {
		from, to = to, from
	}
	layer, class := &d.canvas, ""
	if heavy {
		layer, class = &d.heavy, "fault"
	}
	layer.wire(class, from, point{trunk, from.y}, point{trunk, to.y}, to)
}
