package figure

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Traffic pictures who sent to whom. Traffic need not be a tree and has no order, so nobody is
// served twice and no step has a number.
func Traffic(t model.Traffic, findings spec.Findings) *spec.Figure {
	// Traffic never shows an order, so a doubt about that alone needs no picture.
	findings = slices.DeleteFunc(slices.Clone(findings), func(f spec.Finding) bool { return f.Law == spec.CastCausal })
	if len(findings) == 0 || t.Unrecorded.Len() > 0 {
		return nil
	}
	s := model.Schedule{Group: model.Group{Members: t.Members}, Op: t.Op, Entries: []model.Rank{t.Root}}
	for _, flow := range t.Flows {
		s.Steps = append(s.Steps, flow.Step)
	}
	figure, blamed := Schedule(s, findings), blamedRanks(findings)
	for i := range figure.Grid.Cells {
		if cell := &figure.Grid.Cells[i]; cell.Mark == spec.MarkTwice {
			cell.Mark = ""
			if slices.Contains(blamed, cell.Rank) {
				cell.Mark = spec.MarkBlamed
			}
		}
	}
	for i, arrow := range figure.Grid.Arrows {
		figure.Grid.Arrows[i] = spec.Arrow{From: arrow.From, To: arrow.To}
	}
	return figure
}

// Plan pictures a plan's members, or those that its first steps reach. Ingress is nil if every member is down.
// The steps lead away from it, whatever the collective.
func Plan(group model.Group, op model.Op, ingress *model.Rank, outward iter.Seq[model.Step]) *spec.Grid {
	var entries, first []model.Rank
	if ingress != nil {
		entries = []model.Rank{*ingress}
	}
	for step := range outward {
		first = append(first, step.From, step.To)
		if len(first) >= 2*maxArrows {
			break
		}
	}
	grid := &spec.Grid{Op: op, Members: group.Members.Len(), Steps: max(group.LiveCount()-1, 0)}
	grid.Cells = placeCells(group, entries, nil, first)
	// The outward steps stream, where the inward ones would have to be held to be reversed.
	grid.Arrows = arrowsAmong(grid.Cells, model.Broadcast, outward)
	if op.Inward() {
		for i, arrow := range grid.Arrows {
			grid.Arrows[i] = spec.Arrow{From: arrow.To, To: arrow.From, Number: grid.Steps + 1 - arrow.Number}
		}
	}
	return grid
}
