// Package heap is an example of a project that tests its own router and tiling with tilecheck.
package heap

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// Route lays the live members out as a binary heap.
func Route(tile model.Tile, down model.RankSet) (model.Schedule, error) {
	live := slices.Collect(model.Group{Members: tile, Down: down}.Live())
	schedule := model.Schedule{Entries: live[:min(1, len(live))]}
	for i := 1; i < len(live); i++ {
		schedule.Steps = append(schedule.Steps, model.Step{From: live[(i-1)/2], To: live[i]})
	}
	return schedule, nil
}

// Thirds is a tiling that hands the last third of the longest dimension to a sibling.
type Thirds struct{}

// Split implements model.Tiling.
func (Thirds) Split(sizes []int) model.Split {
	dim := slices.Index(sizes, slices.Max(sizes))
	anchor := model.Box{Start: make(model.Point, len(sizes)), Sizes: slices.Clone(sizes)}
	sibling := model.Box{Start: make(model.Point, len(sizes)), Sizes: slices.Clone(sizes)}
	sibling.Sizes[dim] = (sizes[dim] + 2) / 3
	anchor.Sizes[dim] -= sibling.Sizes[dim]
	sibling.Start[dim] = anchor.Sizes[dim]
	return model.Split{Siblings: []model.Run{{First: sibling, Dim: dim, Count: 1}}, Anchor: anchor}
}
