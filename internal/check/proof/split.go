package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// TilingLaws returns the laws that [Tiling] checks. They are the premises of [Prove].
func TilingLaws() []spec.Law {
	return []spec.Law{spec.TilingInclusion, spec.TilingCover, spec.TilingProgress, spec.TilingAnchor, spec.TilingPure}
}

// Tiling checks the split of a shape and of each distinct shape below it, and reports the smallest
// that is wrong. Past [DefaultMaxShapes] it cannot tell.
func Tiling(tiling model.Tiling, sizes []int) spec.Findings {
	return walkShapes(context.Background(), tiling, sizes, DefaultMaxShapes).findings()
}

// splitCheck holds one split to the premises. It works on intervals: a run's copies lie end to end,
// so together they are one box.
type splitCheck struct {
	sizes    []int
	findings spec.Findings
	// runs are the children that lie inside the shape, the anchor last, and boxes what each fills.
	runs  []model.Run
	boxes []model.Box
	// order lists the runs by coordinate order. It is nil unless each child is a stretch of that order.
	order []int
}

func checkSplit(sizes []int, split model.Split, budget *proofBudget) splitCheck {
	children := len(split.Siblings) + 1
	c := splitCheck{sizes: sizes, runs: make([]model.Run, 0, children), boxes: make([]model.Box, 0, children)}
	for _, run := range split.Siblings {
		if c.admit(run) && slices.Max(run.First.Start) == 0 {
			c.found(spec.TilingAnchor, "sibling", "the sibling %s holds the root", boxText(run.First))
		}
	}
	if c.admit(model.Run{First: split.Anchor, Count: 1}) && slices.Max(split.Anchor.Start) > 0 {
		c.found(spec.TilingAnchor, "anchor", "the anchor %s does not hold the root", boxText(split.Anchor))
	}
	if len(c.runs) < children {
		c.findings[0].Breaks = []spec.Law{spec.TilingCover}
		return c
	}
	c.order = stretchOrder(sizes, c.runs, c.boxes)
	if c.order == nil {
		c.checkCover(budget)
	}
	return c
}

func (c *splitCheck) found(law spec.Law, kind spec.Kind, format string, args ...any) {
	c.findings.AddFunc(spec.Finding{Law: law, Kind: kind}, func() string {
		return "in shape " + shapeText(c.sizes) + ", " + fmt.Sprintf(format, args...)
	})
}

// admit checks what a run must satisfy by itself, and keeps it if it lies inside the shape.
func (c *splitCheck) admit(run model.Run) bool {
	box, inside := extent(run, c.sizes)
	if !inside {
		c.found(spec.TilingInclusion, "outside", "%s", whyNotInside(run, len(c.sizes)))
		return false
	}
	c.runs, c.boxes = append(c.runs, run), append(c.boxes, box)
	if slices.Equal(run.First.Sizes, c.sizes) {
		c.found(spec.TilingProgress, "whole", "a child is the whole shape")
	}
	return true
}

func whyNotInside(run model.Run, dims int) string {
	switch first := run.First; {
	case len(first.Start) != dims || len(first.Sizes) != dims:
		return fmt.Sprintf("a child has the start %v and the sizes %v, but each needs one number for each dimension",
			first.Start, first.Sizes)
	case run.Dim < 0 || run.Dim >= dims:
		return fmt.Sprintf("the run from %s lies along dimension %d, which does not exist", boxText(first), run.Dim)
	case run.Count < 1:
		return fmt.Sprintf("the run from %s has a count of %d", boxText(first), run.Count)
	case slices.Min(first.Sizes) < 1:
		return fmt.Sprintf("the child %s is empty", boxText(first))
	case run.Count > 1:
		return fmt.Sprintf("the run of %d from %s along dimension %d reaches outside it", run.Count, boxText(first), run.Dim)
	}
	return fmt.Sprintf("the child %s reaches outside it", boxText(run.First))
}

func (c *splitCheck) checkCover(budget *proofBudget) {
	switch flaw := findFlaw(c.sizes, c.boxes, budget); {
	case flaw == nil:
	case len(flaw.boxes) == 0:
		c.found(spec.TilingCover, "gap", "there is a gap: no child holds %s", boxText(flaw.Box))
	default:
		a, b := flaw.boxes[0], flaw.boxes[1]
		c.found(spec.TilingCover, "overlap", "the children in %s and in %s overlap at %s",
			boxText(a), boxText(b), boxText(intersection(a, b)))
	}
}

// extent returns the box that a whole run fills, if it lies inside a shape.
func extent(run model.Run, sizes []int) (model.Box, bool) {
	first := run.First
	if len(first.Start) != len(sizes) || len(first.Sizes) != len(sizes) || run.Dim < 0 || run.Dim >= len(sizes) {
		return model.Box{}, false
	}
	for d, size := range sizes {
		copies := 1
		if d == run.Dim {
			copies = run.Count
		}
		if copies < 1 || first.Start[d] < 0 || first.Sizes[d] < 1 || first.Sizes[d] > (size-first.Start[d])/copies {
			return model.Box{}, false
		}
	}
	if run.Count > 1 {
		first.Sizes = slices.Clone(first.Sizes)
		first.Sizes[run.Dim] *= run.Count
	}
	return first, true
}

// intersection is for boxes that meet.
func intersection(a, b model.Box) model.Box {
	var shared model.Box
	for d := range a.Start {
		start := max(a.Start[d], b.Start[d])
		shared.Start = append(shared.Start, start)
		shared.Sizes = append(shared.Sizes, min(boxEnd(a, d), boxEnd(b, d))-start)
	}
	return shared
}

func boxEnd(box model.Box, d int) int { return box.Start[d] + box.Sizes[d] }

func shapeText(sizes []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", "x")
}

func boxText(box model.Box) string {
	ranges := make([]string, len(box.Start))
	for d, start := range box.Start {
		ranges[d] = fmt.Sprintf("%d:%d", start, boxEnd(box, d))
	}
	return "[" + strings.Join(ranges, ", ") + "]"
}
