package invariants

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// TilingLaws returns the laws that [Tiling] checks.
func TilingLaws() []spec.Law {
	return []spec.Law{spec.TilingInclusion, spec.TilingCover, spec.TilingProgress, spec.TilingAnchor}
}

// Tiling checks the split of a shape and of each distinct shape below it, and stops at the first
// that is wrong.
func Tiling(tiling model.Tiling, sizes []int) spec.Findings {
	seen := map[string]bool{}
	var key []byte
	for pending := [][]int{sizes}; len(pending) > 0; {
		shape := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		key = key[:0]
		for _, size := range shape {
			key = binary.AppendUvarint(key, uint64(size))
		}
		if seen[string(key)] || volume(shape) == 1 {
			continue
		}
		seen[string(key)] = true
		split := tiling.Split(slices.Clone(shape))
		if findings := checkSplit(shape, split); len(findings) > 0 {
			return findings
		}
		pending = append(pending, split.Anchor.Sizes)
		for _, run := range split.Siblings {
			pending = append(pending, run.First.Sizes)
		}
	}
	return nil
}

// checkSplit works on intervals. A run's copies lie end to end, so together they are one box.
func checkSplit(sizes []int, split model.Split) spec.Findings {
	var findings spec.Findings
	found := func(law spec.Law, kind spec.Kind, format string, args ...any) {
		findings.Add(spec.Finding{Law: law, Kind: kind,
			Message: "in shape " + shapeText(sizes) + ", " + fmt.Sprintf(format, args...)})
	}
	var boxes []model.Box
	for i, run := range append(slices.Clone(split.Siblings), model.Run{First: split.Anchor, Count: 1}) {
		box, inside := extent(run, sizes)
		if !inside {
			found(spec.TilingInclusion, "outside", "the children %+v are empty or reach outside it", run)
			continue
		}
		boxes = append(boxes, box)
		if slices.Equal(run.First.Sizes, sizes) {
			found(spec.TilingProgress, "whole", "a child is the whole shape")
		}
		switch atRoot := slices.Max(box.Start) == 0; {
		case i == len(split.Siblings) && !atRoot:
			found(spec.TilingAnchor, "anchor", "the anchor %s does not hold the root", boxText(box))
		case i < len(split.Siblings) && atRoot:
			found(spec.TilingAnchor, "sibling", "the sibling %s holds the root", boxText(run.First))
		}
	}
	if len(boxes) <= len(split.Siblings) {
		findings[0].Breaks = []spec.Law{spec.TilingCover}
		return findings
	}
	covered := 0
	for i, box := range boxes {
		for _, other := range boxes[:i] {
			if shared, ok := intersect(box, other); ok {
				found(spec.TilingCover, "overlap", "two children overlap at %s", boxText(shared))
				return findings
			}
		}
		covered += volume(box.Sizes)
	}
	if covered < volume(sizes) {
		found(spec.TilingCover, "gap", "%d members are in no child", volume(sizes)-covered)
	}
	return findings
}

// extent returns the box that a whole run fills, if it lies inside a shape.
func extent(run model.Run, sizes []int) (model.Box, bool) {
	first := run.First
	if len(first.Start) != len(sizes) || len(first.Sizes) != len(sizes) || run.Dim < 0 || run.Dim >= len(sizes) {
		return model.Box{}, false
	}
	whole := model.Box{Start: first.Start, Sizes: slices.Clone(first.Sizes)}
	for d, size := range sizes {
		copies := 1
		if d == run.Dim {
			copies = run.Count
		}
		if copies < 1 || first.Start[d] < 0 || first.Sizes[d] < 1 || first.Sizes[d] > (size-first.Start[d])/copies {
			return model.Box{}, false
		}
		whole.Sizes[d] *= copies
	}
	return whole, true
}

func intersect(a, b model.Box) (model.Box, bool) {
	for d := range a.Start {
		if a.Start[d] >= b.Start[d]+b.Sizes[d] || b.Start[d] >= a.Start[d]+a.Sizes[d] {
			return model.Box{}, false
		}
	}
	var shared model.Box
	for d := range a.Start {
		start := max(a.Start[d], b.Start[d])
		shared.Start = append(shared.Start, start)
		shared.Sizes = append(shared.Sizes, min(a.Start[d]+a.Sizes[d], b.Start[d]+b.Sizes[d])-start)
	}
	return shared, true
}

func volume(sizes []int) int {
	members := 1
	for _, size := range sizes {
		members *= size
	}
	return members
}

func shapeText(sizes []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", "x")
}

func boxText(box model.Box) string {
	ranges := make([]string, len(box.Start))
	for d, start := range box.Start {
		ranges[d] = fmt.Sprintf("%d:%d", start, start+box.Sizes[d])
	}
	return "[" + strings.Join(ranges, ", ") + "]"
}
