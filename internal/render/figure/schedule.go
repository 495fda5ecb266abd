// Package figure picks what a picture of a schedule or a layout shows: the neighbourhood of its faults.
package figure

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	maxPicturedFaults = 6
	maxPicturedPeers  = 3 // senders to each faulty rank, and receivers from it
	maxArrows         = 300
	maxRepeatedArrows = 3 // copies of one step
)

// Schedule pictures the neighbourhood of a schedule's faults. Its time and memory follow the
// steps, not the members.
func Schedule(s model.Schedule, findings spec.Findings) *spec.Figure {
	blamed := blamedRanks(findings)
	grid := &spec.Grid{Op: s.Op, Members: s.Members.Len(), Steps: len(s.Steps)}
	grid.Cells = placeCells(s.Group, s.Entries, blamed, peersOf(s, blamed))
	markCells(grid.Cells, s, blamed)
	grid.Arrows = arrowsAmong(grid.Cells, s.Op, slices.Values(s.Steps))
	return &spec.Figure{Grid: grid}
}

// blamedRanks returns the first ranks that findings name, one of each kind of fault before a second of any.
func blamedRanks(findings spec.Findings) []model.Rank {
	var first, rest []model.Rank
	seen := map[spec.Kind]bool{}
	for _, finding := range findings {
		for _, rank := range finding.Ranks {
			if seen[finding.Kind] {
				rest = append(rest, rank)
			} else {
				first, seen[finding.Kind] = append(first, rank), true
			}
		}
	}
	all := append(first, rest...)
	return all[:min(len(all), maxPicturedFaults)]
}

// peersOf returns a few of the ranks at the other end of each given rank's steps: those nearer the
// root, and then those further from it.
func peersOf(s model.Schedule, ranks []model.Rank) []model.Rank {
	above, below := make([][]model.Rank, len(ranks)), make([][]model.Rank, len(ranks))
	for step := range outward(s) {
		if i := slices.Index(ranks, step.To); i >= 0 && len(above[i]) < maxPicturedPeers {
			above[i] = append(above[i], step.From)
		}
		if i := slices.Index(ranks, step.From); i >= 0 && len(below[i]) < maxPicturedPeers {
			below[i] = append(below[i], step.To)
		}
	}
	return slices.Concat(append(above, below...)...)
}

// outward yields the steps turned, if need be, to lead away from the root.
func outward(s model.Schedule) iter.Seq[model.Step] {
	inward := s.Op.Inward()
	return func(yield func(model.Step) bool) {
		for _, step := range s.Steps {
			if inward {
				step = step.Flip()
			}
			if !yield(step) {
				return
			}
		}
	}
}

func markCells(cells []spec.Cell, s model.Schedule, blamed []model.Rank) {
	served := make(map[model.Rank]int, len(cells))
	for _, cell := range cells {
		served[cell.Rank] = 0
	}
	serve := func(rank model.Rank) {
		if times, shown := served[rank]; shown {
			served[rank] = times + 1
		}
	}
	for _, entry := range s.Entries {
		serve(entry)
	}
	for step := range outward(s) {
		serve(step.To)
	}
	reached := reachedBy(s)
	for i := range cells {
		switch cell := &cells[i]; {
		case cell.Mark != "":
		case served[cell.Rank] == 0:
			cell.Mark = spec.MarkMissed
		case served[cell.Rank] > 1:
			cell.Mark = spec.MarkTwice
		case !reached(cell.Rank):
			cell.Mark = spec.MarkCutOff
		case slices.Contains(blamed, cell.Rank):
			cell.Mark = spec.MarkBlamed
		}
	}
}

// reachedBy returns a test of whether a chain of steps through live members joins a rank to an entry.
func reachedBy(s model.Schedule) func(model.Rank) bool {
	slotOf, slots := slotsFor(s)
	type link struct{ to, next int32 }
	links, first := make([]link, 1, len(s.Steps)+1), make([]int32, slots)
	for step := range outward(s) {
		if from, to := slotOf(step.From), slotOf(step.To); from >= 0 && to >= 0 {
			links = append(links, link{to, first[from]})
			first[from] = int32(len(links) - 1)
		}
	}
	reached := make([]bool, slots)
	var pending []int32
	reach := func(slot int32) {
		if slot >= 0 && !reached[slot] {
			reached[slot], pending = true, append(pending, slot)
		}
	}
	for _, entry := range s.Entries {
		reach(slotOf(entry))
	}
	for i := 0; i < len(pending); i++ {
		for at := first[pending[i]]; at != 0; at = links[at].next {
			reach(links[at].to)
		}
	}
	return func(rank model.Rank) bool { return slotOf(rank) >= 0 && reached[slotOf(rank)] }
}

// slotsFor numbers the live members that a schedule mentions, all below count, and gives other ranks -1.
func slotsFor(s model.Schedule) (slotOf func(model.Rank) int32, count int) {
	mentions := 2*len(s.Steps) + len(s.Entries)
	if s.Members.Len() <= 4*mentions {
		return func(rank model.Rank) int32 {
			if index, ok := s.Members.IndexOf(rank); ok && !s.Down.Contains(rank) {
				return int32(index)
			}
			return -1
		}, s.Members.Len()
	}
	slots := map[model.Rank]int32{}
	return func(rank model.Rank) int32 {
		slot, known := slots[rank]
		if !known {
			if !s.IsLive(rank) || len(slots) == mentions {
				return -1
			}
			slot = int32(len(slots))
			slots[rank] = slot
		}
		return slot
	}, mentions
}

// arrowsAmong returns the steps that have both ends in the picture. If they are too many, the faulty ones stay.
// It counts in each cell the steps that lead on out of the picture.
func arrowsAmong(cells []spec.Cell, op model.Op, steps iter.Seq[model.Step]) []spec.Arrow {
	marks := make(map[model.Rank]spec.Mark, len(cells))
	for _, cell := range cells {
		marks[cell.Rank] = cell.Mark
	}
	absent := func(mark spec.Mark) bool { return mark == spec.MarkDown || mark == spec.MarkStranger }
	var faulty, sound []spec.Arrow
	number, copies := 0, map[model.Step]int{}
	beyond := map[model.Rank]int{}
	inward := op.Inward()
	for step := range steps {
		number++
		parent, child := step.From, step.To
		if inward {
			parent, child = child, parent
		}
		ofParent, shown := marks[parent]
		if !shown {
			continue
		}
		ofChild, shown := marks[child]
		if !shown {
			beyond[parent]++
		}
		if !shown || copies[step] == maxRepeatedArrows {
			continue
		}
		copies[step]++
		arrow := spec.Arrow{From: step.From, To: step.To, Number: number}
		arrow.Fault = ofChild == spec.MarkTwice || absent(ofParent) || absent(ofChild) || step.From == step.To
		if arrow.Fault {
			faulty = append(faulty, arrow)
		} else {
			sound = append(sound, arrow)
		}
	}
	for i := range cells {
		cells[i].Beyond = beyond[cells[i].Rank]
	}
	all := append(faulty, sound...)
	return all[:min(len(all), maxArrows)]
}
