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
	"github.com/tilecheck/tilecheck/internal/theorems"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Prove proves the cast laws for a plan's tile and built-in tiling, and gives its figures.
//
// The theorems need no shapes. Those are walked for the figures, and to see that the tiling here answers as
// the one in the proof does. So a budget that runs out costs only the figures and the laws that read them.
func Prove(ctx context.Context, c gen.Cast, filter spec.Filter, maxShapes int) (reports.Report, error) {
	cut := c.Tiling.Tiling
	laws := filter.Among(provedLaws(cut))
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
	base := spec.Result{Subject: c.String(), Members: new(c.Tile.Len()), Counterexample: check.JSON(c), Replay: catalogue.ProveCommand(c)}
	shapes := "the shapes that were reached"

	var results []spec.Result
	walked, findings := proof.Prove(ctx, cut, c.Tile, maxShapes)
	switch {
	case walked != nil:
		figures, err := figuresOf(walked, c.Root)
		if err != nil {
			return reports.Report{}, err
		}
		addFigures(&base, c, figures)
		base.Cases = int64(walked.Shapes)
		shapes = words.Count(walked.Shapes, "distinct shape")
		notes = append(notes, proofNotes(c, figures)...)
		results = bounds.Check(cut, c.Tile.Sizes(), walked.Figures().Extent).Results(laws, base)
	case findings.Verdict() == spec.Violated:
		unproved := &findings[len(findings)-1]
		unproved.Breaks = append(unproved.Breaks, bounds.Laws(cut)...)
		results = findings.Results(laws, base)
	default:
		why := findings[0].Message
		if ctx.Err() == nil {
			why += "; --max-shapes raises it"
		}
		notes = append(notes, "the depth and the fan-out were not worked out: "+why)
		base.Cases = 1
		results = byTheoremsAlone(spec.Findings{}.Results(laws, base), cut, ctx.Err() != nil)
	}
	for i := range results {
		theorems.Qualify(&results[i], shapes, cut)
	}
	report := reports.New("prove", sweep.DefaultSeed, results)
	report.Notes = notes
	return report, nil
}

// byTheoremsAlone takes back each pass that no theorem stands behind. Such a law is skipped if the shapes
// were too many, and is "cannot tell" if the walk was interrupted.
func byTheoremsAlone(results []spec.Result, cut model.Tiling, interrupted bool) []spec.Result {
	for i := range results {
		result := &results[i]
		if theorems.Behind(result.Law, cut) != nil {
			continue
		}
		result.Verdict = spec.Skipped
		if interrupted {
			result.Verdict = spec.Inconclusive
		}
		result.Cases = 0
		result.Message = "it takes every shape, and not all were visited"
	}
	return results
}

// provedLaws adds the one promise of depth or fan-out that a built-in tiling makes.
func provedLaws(cut model.Tiling) []spec.Law {
	return slices.Insert(proof.Laws(), len(proof.TilingLaws()), bounds.Laws(cut)...)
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
