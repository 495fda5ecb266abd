package commands

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/bounds"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Prove proves the cast laws for a plan's tile and tiling, and gives its figures.
func Prove(ctx context.Context, c gen.Cast, filter spec.Filter, maxShapes int) (reports.Report, error) {
	laws := filter.Among(provedLaws(c.Tiling.Tiling))
	if len(laws) == 0 {
		return reports.Report{}, check.ErrNoLaw
	}
	if err := checkNamedRanks(c); err != nil {
		return reports.Report{}, err
	}
	var notes []string
	if c.Down.Len() > 0 {
		notes = append(notes, "--down changes nothing: a proof covers that failure set with all the others")
		c.Down = model.RankSet{}
	}
	members := c.Tile.Len()
	base := spec.Result{Subject: c.String(), Evidence: spec.Proved, Bound: catalogue.ProofScope, Members: &members}
	proof, findings := provePlan(ctx, c, maxShapes)
	if proof != nil {
		figures, err := figuresOf(proof, c.Root)
		if err != nil {
			return reports.Report{}, err
		}
		base.Cases, base.Depth, base.FanOut = int64(proof.Shapes), &figures.Depth, &figures.FanOut
		base.Bound += ", from " + words.Count(proof.Shapes, "distinct shape")
		base.WorstFanOut = &figures.WorstFanOut
		if figures.Exact {
			down, _ := worstDown(c, figures.WorstPrefix)
			base.WorstDown = &down
		}
		notes = append(notes, proofNotes(c, figures)...)
	} else if findings[0].Unsure && ctx.Err() == nil {
		notes = append(notes, "nothing is proved: "+findings[0].Message+"; --max-shapes raises it")
	}
	if findings.Verdict() == spec.Violated {
		base.Counterexample, base.Replay = check.JSON(c), catalogue.ProveCommand(c)
	}
	report := reports.New("prove", sweep.DefaultSeed, findings.Results(laws, base))
	report.Notes = notes
	return report, nil
}

// provedLaws adds the one promise of depth or fan-out that a built-in tiling makes.
func provedLaws(cut model.Tiling) []spec.Law {
	return slices.Insert(proof.Laws(), len(proof.TilingLaws()), bounds.Laws(cut)...)
}

// provePlan returns findings on provedLaws, and a proof unless a premise fails.
func provePlan(ctx context.Context, c gen.Cast, maxShapes int) (*proof.Proof, spec.Findings) {
	cut := c.Tiling.Tiling
	proof, findings := proof.Prove(ctx, cut, c.Tile, maxShapes)
	if proof == nil {
		open := &findings[len(findings)-1]
		open.Breaks = append(open.Breaks, bounds.Laws(cut)...)
		return nil, findings
	}
	return proof, bounds.Check(cut, c.Tile.Sizes(), proof.Figures().Extent)
}

func figuresOf(proof *proof.Proof, root *model.Rank) (proof.Figures, error) {
	if root == nil {
		return proof.Figures(), nil
	}
	return proof.FiguresFrom(*root)
}

// checkNamedRanks refuses a root or a failed rank that is no member, however many ranks are down.
func checkNamedRanks(c gen.Cast) error {
	group := c.Plan().Group()
	if c.Root != nil && !group.IsLive(*c.Root) {
		return fmt.Errorf("the root, rank %d, is not a live member of %v", *c.Root, c.Tile)
	}
	if c.Tile.Consecutive() {
		both := c.Down.Clone()
		both.AddRange(c.Tile.Root(), c.Tile.Root()+model.Rank(c.Tile.Len()-1))
		if both.Len() > c.Tile.Len() {
			return fmt.Errorf("--down names a rank that is not a member of %v", c.Tile)
		}
		return nil
	}
	if c.Down.Len() > model.MaxEnumerated {
		return fmt.Errorf("--down is past the limit of %s ranks; leave it out, as a proof covers every failure set", words.Limit(model.MaxEnumerated))
	}
	for rank := range c.Down.All() {
		if !group.Has(rank) {
			return fmt.Errorf("rank %d is listed as down but is not a member of %v", rank, c.Tile)
		}
	}
	return nil
}

// maxListedDown is the most ranks with gaps between them that a report spells out.
const maxListedDown = 64

// worstDown describes the first members but for the root: as --down takes them, unless that is too long.
func worstDown(c gen.Cast, prefix int) (text string, isFlag bool) {
	var down model.RankSet
	switch first := c.Tile.Root(); {
	case c.Tile.Consecutive():
		end := first + model.Rank(prefix)
		root := end
		if c.Root != nil {
			root = min(*c.Root, end)
		}
		down.AddRange(first, root-1)
		down.AddRange(root+1, end-1)
	case prefix <= maxListedDown:
		for index := range model.Index(prefix) {
			if rank := c.Tile.RankAt(index); c.Root == nil || rank != *c.Root {
				down.Add(rank)
			}
		}
	case c.Root == nil:
		return fmt.Sprintf("the first %d members in coordinate order", prefix), false
	default:
		return fmt.Sprintf("the first %d members in coordinate order, the root aside", prefix), false
	}
	return down.String(), true
}

func proofNotes(c gen.Cast, f proof.Figures) []string {
	priority := "coordinate order"
	if c.Root != nil {
		priority = fmt.Sprintf("rank %d first, then coordinate order", *c.Root)
	}
	worst := fmt.Sprintf("failures push the fan-out to %d at most", f.WorstFanOut)
	warnings := catalogue.Warnings(c, proof.Extent{Depth: f.Depth})
	if f.Exact {
		down, isFlag := worstDown(c, f.WorstPrefix)
		when := "with --down " + down
		if down == "" {
			when = "with no rank down"
		} else if !isFlag {
			when = "after the failure of " + down
		}
		worst = fmt.Sprintf("worst fan-out %d, at rank %d %s", f.WorstFanOut, f.WorstSender, when)
		for _, warning := range catalogue.Warnings(c, proof.Extent{FanOut: f.WorstFanOut, Busiest: f.WorstSender}) {
			warnings = append(warnings, "at worst "+warning)
		}
	}
	summary := fmt.Sprintf("depth %d and fan-out %d with no rank down; %s. The priority is %s; "+
		"no root or priority takes the fan-out above %d", f.Depth, f.FanOut, worst, priority, f.AnyPriorityFanOut)
	return append([]string{summary}, warnings...)
}
