package suite

import (
	"encoding/json"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/invariants"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Illustrate gives a picture to each result of verify whose counterexample is a cast. It works from
// the stored case, so the sweeps pay nothing for pictures while they search and shrink.
func Illustrate(report reports.Report) {
	if report.Command != "verify" {
		return
	}
	for i, result := range report.Results {
		if result.Figure == nil && result.Counterexample != nil && result.Follows == "" {
			report.Results[i].Figure = castFigure(result.Law, result.Counterexample)
		}
	}
}

func castFigure(law spec.Law, counterexample []byte) *spec.Figure {
	claims := castClaims()
	claim := slices.IndexFunc(claims, func(claim castClaim) bool { return claim.law == law })
	if claim < 0 && law.Family() != "cast" && law != spec.TilingFanOut && law != spec.TilingDepth {
		return nil
	}
	var c gen.Cast
	if json.Unmarshal(counterexample, &c) != nil || c.Validate() != nil {
		return nil
	}
	s, err := c.Plan().Schedule()
	if err != nil {
		return nil
	}
	if claim >= 0 {
		return ScheduleFigure(claims[claim].judge(c, s))
	}
	if law == spec.CastConverge {
		s = s.Reverse()
	}
	return ScheduleFigure(s, invariants.Cast(s, invariants.Ordered))
}

// trafficFigure pictures who sent to whom. Traffic need not be a tree and has no order, so nobody is
// served twice and no step has a number.
func trafficFigure(t model.Traffic, findings spec.Findings) *spec.Figure {
	if len(findings) == 0 || t.Unrecorded.Len() > 0 {
		return nil
	}
	s := model.Schedule{Group: model.Group{Members: t.Members}, Op: t.Op, Entries: []model.Rank{t.Root}}
	for _, flow := range t.Flows {
		s.Steps = append(s.Steps, flow.Step)
	}
	figure, blamed := ScheduleFigure(s, findings), blamedRanks(findings)
	for i := range figure.Grid.Cells {
		if cell := &figure.Grid.Cells[i]; cell.Mark == spec.MarkTwice {
			if cell.Mark = ""; slices.Contains(blamed, cell.Rank) {
				cell.Mark = spec.MarkBlamed
			}
		}
	}
	for i, arrow := range figure.Grid.Arrows {
		figure.Grid.Arrows[i] = spec.Arrow{From: arrow.From, To: arrow.To}
	}
	return figure
}

// PlanGrid pictures a plan's members, or those that its first steps reach.
func PlanGrid(plan reports.Plan) *spec.Grid {
	var entries, first []model.Rank
	if plan.Ingress != nil {
		entries = []model.Rank{*plan.Ingress}
	}
	for step := range plan.Outward {
		if first = append(first, step.From, step.To); len(first) >= 2*maxArrows {
			break
		}
	}
	group := plan.Group()
	grid := &spec.Grid{Op: plan.Op, Members: plan.Tile.Len(), Steps: max(group.LiveCount()-1, 0)}
	grid.Cells = placeCells(group, entries, nil, first)
	// The outward steps stream, where the inward ones would have to be held to be reversed.
	grid.Arrows = arrowsAmong(grid.Cells, model.Broadcast, plan.Outward)
	if plan.Op.Inward() {
		for i, arrow := range grid.Arrows {
			grid.Arrows[i] = spec.Arrow{From: arrow.To, To: arrow.From, Number: grid.Steps + 1 - arrow.Number}
		}
	}
	return grid
}
