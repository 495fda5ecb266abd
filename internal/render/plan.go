package render

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// A terminal drawing stops at these sizes, and says so.
const (
	maxDrawnNodes = 256
	maxDrawnDepth = 20
)

// View is one of the four trees of a plan.
type View string

// The views of a plan. All but Routed are trees of tiles, and so ignore failures.
const (
	Routed        View = "routed"
	Send          View = "send"
	Hop           View = "hop"
	Decomposition View = "decomposition"
)

// Plan is a schedule to be drawn.
type Plan struct {
	tiling.Plan
	Op   model.Op
	View View
	// Ingress is nil when every member is down.
	Ingress *model.Rank
	// Steps is the schedule in the direction of Op, and Outward the same tree from the ingress.
	Steps, Outward iter.Seq[model.Step]
	Depth, FanOut  int
	Warnings       []string
}

func (plan Plan) title() string {
	return fmt.Sprintf("%s over %v by %v, %s", plan.Op, plan.Tile, plan.Tiling, plan.Order)
}

// measures is for a plan that has an ingress.
func (plan Plan) measures() string {
	return fmt.Sprintf("%s, ingress %d, depth %d, fan-out %d",
		words.Count(plan.Group().LiveCount(), "live member"), *plan.Ingress, plan.Depth, plan.FanOut)
}

// WriteText draws the tree for a terminal, with its depth and fan-out.
func (plan Plan) WriteText(w io.Writer) error {
	tree, err := plan.labels()
	if err != nil {
		return err
	}
	var p page
	p.wrap("", plan.title())
	if plan.Down.Len() > 0 {
		p.wrap("down: ", words.Clip(plan.Down.String(), 400))
	}
	if plan.Ingress == nil {
		p.line("every member is down, so there is no schedule")
	} else {
		live := plan.Group().LiveCount()
		p.wrap("", plan.measures())
		p.gap()
		if whole := p.tree(tree); !whole || live > maxDrawnNodes {
			p.line("(only the top of the tree is drawn; --format json or dot has all of it)")
		}
		if live > 1 && live <= maxDrawnNodes {
			var steps []string
			for step := range plan.Steps {
				steps = append(steps, step.String())
			}
			p.line("")
			p.wrap("steps: ", strings.Join(steps, " "))
		}
	}
	_, err = io.WriteString(w, p.String())
	return err
}

// labels returns the chosen view. Of a large routed tree it returns the part that is sent first.
func (plan Plan) labels() (*model.Tree[string], error) {
	if plan.View == Routed {
		if plan.Ingress == nil {
			return &model.Tree[string]{}, nil
		}
		top := model.Schedule{Entries: []model.Rank{*plan.Ingress}}
		for step := range plan.Outward {
			top.Steps = append(top.Steps, step)
			if len(top.Steps) == maxDrawnNodes-1 {
				break
			}
		}
		tree, err := top.Tree()
		if err != nil {
			return nil, err
		}
		return relabel(tree, func(rank model.Rank) string { return fmt.Sprint(rank) }), nil
	}
	if plan.Tile.Len() > maxDrawnNodes {
		return nil, fmt.Errorf("the %s view is drawn for at most %d members", plan.View, maxDrawnNodes)
	}
	parts, err := tiling.Decompose(plan.Tile, plan.Tiling)
	if err != nil {
		return nil, err
	}
	if plan.View != Decomposition {
		parts = tiling.Contract(parts)
	}
	if plan.View == Send {
		return relabel(tiling.Sends(parts), func(t model.Tile) string { return fmt.Sprintf("%d for %v", t.Root(), t) }), nil
	}
	return relabel(parts, func(part tiling.Part) string { return fmt.Sprintf("%v %s", part.Tile, part.Role) }), nil
}

func relabel[T any](tree *model.Tree[T], label func(T) string) *model.Tree[string] {
	labelled := &model.Tree[string]{Value: label(tree.Value)}
	for _, child := range tree.Children {
		labelled.Children = append(labelled.Children, relabel(child, label))
	}
	return labelled
}

// tree draws a tree, and reports whether it was shallow enough to draw whole.
func (p *page) tree(root *model.Tree[string]) bool {
	whole := true
	var draw func(node *model.Tree[string], lead, under string, depth int)
	draw = func(node *model.Tree[string], lead, under string, depth int) {
		if depth == maxDrawnDepth && len(node.Children) > 0 {
			p.wrap(lead, node.Value+" …")
			whole = false
			return
		}
		p.wrap(lead, node.Value)
		for i, child := range node.Children {
			if i == len(node.Children)-1 {
				draw(child, under+"└─ ", under+"   ", depth+1)
			} else {
				draw(child, under+"├─ ", under+"│  ", depth+1)
			}
		}
	}
	draw(root, "", "", 0)
	return whole
}

// WriteDOT writes the routed tree as a Graphviz graph. Ranks that are down are dashed.
func (plan Plan) WriteDOT(w io.Writer) error {
	fmt.Fprintf(w, "digraph plan {\n  label=%q;\n", plan.title())
	if plan.Ingress != nil {
		fmt.Fprintf(w, "  %d [peripheries=2];\n", *plan.Ingress)
	}
	for rank := range plan.Down.All() {
		fmt.Fprintf(w, "  %d [style=dashed];\n", rank)
	}
	for step := range plan.Steps {
		fmt.Fprintf(w, "  %d -> %d;\n", step.From, step.To)
	}
	_, err := io.WriteString(w, "}\n")
	return err
}
