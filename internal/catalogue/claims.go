package catalogue

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/internal/render/figure"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// castClaim is a tempting claim about casts.
type castClaim struct {
	law spec.Law
	// failures says whether the search tries ranks down.
	failures bool
	// judge returns the schedule that the claim is about, given a case's own, and what is wrong with it.
	judge func(gen.Cast, model.Schedule) (model.Schedule, spec.Findings)
}

func castClaims() []castClaim {
	measured := func(law spec.Law, failures bool, check func(gen.Cast, proof.Extent) spec.Findings) castClaim {
		return castClaim{law, failures, func(c gen.Cast, s model.Schedule) (model.Schedule, spec.Findings) {
			return s, check(c, proof.Measure(c.Tile, slices.Values(s.Steps)))
		}}
	}
	return []castClaim{
		measured(spec.ClaimFanOutSurvivesFailure, true, fanOutSurvives),
		measured(spec.ClaimLogarithmicDepth, false, depthIsLogarithmic),
		{spec.ClaimReduceInRankOrder, false, foldsInRankOrder},
		{spec.ClaimFlippedListRuns, false, flippedListRuns},
		{spec.ClaimAnyRepresentative, false, anyRepresentative},
	}
}

func claimSweeps() []sweep.Sweep {
	var sweeps []sweep.Sweep
	for _, claim := range castClaims() {
		check := onSchedule(claim.law, func(c gen.Cast, s model.Schedule) spec.Findings {
			_, findings := claim.judge(c, s)
			return under(claim.law, findings)
		})
		property := castProperty(check, claim.law)
		property.Figure = claim.figure
		sweeps = append(sweeps, property.Search(smallCasts(claim.failures)))
	}
	return sweeps
}

func smallCasts(failures bool) iter.Seq[gen.Cast] {
	return func(yield func(gen.Cast) bool) {
		for tile := range gen.Shapes(maxFailureSetMembers) {
			for _, plan := range plansOf(tile, tiling.BFS) {
				for c := range withFailures(plan) {
					if !yield(c) {
						return
					}
					if !failures {
						break
					}
				}
			}
		}
	}
}

func fanOutSurvives(c gen.Cast, got proof.Extent) spec.Findings {
	if k, ok := c.Tiling.Tiling.(tiling.Fanout); ok {
		return under(spec.ClaimFanOutSurvivesFailure, proof.FanOut(c.Tile.Sizes(), int(k), got))
	}
	return nil
}

func depthIsLogarithmic(c gen.Cast, got proof.Extent) spec.Findings {
	if k, ok := c.Tiling.Tiling.(tiling.Fanout); ok && k >= 2 {
		return proof.LogarithmicDepth(c.Tile.Sizes(), got)
	}
	return nil
}

// Warnings says where a user's own plan runs into a tempting claim about fan-out or depth.
func Warnings(c gen.Cast, got proof.Extent) []string {
	var warnings []string
	for _, finding := range append(fanOutSurvives(c, got), depthIsLogarithmic(c, got)...) {
		warnings = append(warnings, finding.Message+" (see "+string(finding.Law)+")")
	}
	return warnings
}

func foldsInRankOrder(_ gen.Cast, s model.Schedule) (model.Schedule, spec.Findings) {
	tree, err := s.Tree()
	if err != nil {
		return s, nil
	}
	var order []model.Rank
	for node := range tree.Preorder() {
		order = append(order, node.Value)
	}
	if slices.IsSorted(order) {
		return s, nil
	}
	return s.Reverse(), spec.Found(spec.ClaimReduceInRankOrder, "order", "the fold takes ranks %s, in that order",
		words.List(order[:min(len(order), 16)], len(order)))
}

func flippedListRuns(_ gen.Cast, s model.Schedule) (model.Schedule, spec.Findings) {
	flipped := s.Reverse()
	slices.Reverse(flipped.Steps)
	return flipped, cast.Contract(flipped, cast.Ordered)
}

// anyRepresentative routes with the whole tile represented by its last member, and every other
// tile by its first. No one priority makes those choices.
func anyRepresentative(c gen.Cast, s model.Schedule) (model.Schedule, spec.Findings) {
	parts, err := tiling.Decompose(c.Tile, c.Tiling.Tiling)
	if err != nil || c.Tile.Len() == 1 || c.Down.Len() > 0 {
		return s, nil
	}
	last := c.Tile.RankAt(model.Index(c.Tile.Len() - 1))
	s.Entries, s.Steps = []model.Rank{last}, nil
	for node, depth := range tiling.Contract(parts).Preorder() {
		from := node.Value.Tile.Root()
		if depth == 0 {
			s.Steps, from = append(s.Steps, model.Step{From: last, To: from}), last
		}
		for _, child := range node.Children {
			if to := child.Value.Tile.Root(); to != from {
				s.Steps = append(s.Steps, model.Step{From: from, To: to})
			}
		}
	}
	findings := cast.Contract(s, cast.AsSet)
	if len(findings) > 0 {
		findings[0].Message = "if the whole tile takes its last member and other tiles their first, " + findings[0].Message
	}
	return s, findings
}

// figure pictures the schedule that the claim is about.
func (claim castClaim) figure(_ spec.Law, c gen.Cast) *spec.Figure {
	s, err := c.Plan().Schedule()
	if err != nil {
		return nil
	}
	return figure.Schedule(claim.judge(c, s))
}
