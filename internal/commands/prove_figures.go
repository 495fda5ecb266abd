package commands

import (
	"fmt"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func figuresOf(proof *proof.Proof, root *model.Rank) (proof.Figures, error) {
	if root == nil {
		return proof.Figures(), nil
	}
	return proof.FiguresFrom(*root)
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

func addFigures(result *spec.Result, c gen.Cast, figures proof.Figures) {
	result.Depth = &figures.Depth
	result.FanOut = &figures.FanOut
	result.WorstFanOut = &figures.WorstFanOut
	if figures.Exact {
		down, _ := worstDown(c, figures.WorstPrefix)
		result.WorstDown = &down
	}
}
