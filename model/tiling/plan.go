package tiling

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
)

// Order is the order in which a schedule visits tiles. Each visit lists the steps to all of that
// tile's children. Empty means [BFS].
type Order string

// The orders of a schedule.
const (
	BFS Order = "bfs" // level by level
	DFS Order = "dfs" // in preorder
)

// ParseOrder reads "bfs" or "dfs".
func ParseOrder(text string) (Order, error) {
	if order := Order(strings.ToLower(text)); order == BFS || order == DFS {
		return order, nil
	}
	return "", fmt.Errorf("%.40q is not bfs or dfs", text)
}

// Priority chooses which live member represents a tile: the one with the least value, and among
// equals the first in coordinate order. It must be a pure function. Each tile is searched, so
// routing takes time in proportion to members times depth.
type Priority func(model.Rank) int64

// Plan is everything that decides a schedule.
type Plan struct {
	Tile   model.Tile
	Tiling model.Tiling
	Order  Order
	// Down is the members to route around.
	Down model.RankSet
	// Root, if set, is a live member that comes before all others, whatever Priority says.
	Root *model.Rank
	// Priority, if nil, is coordinate order.
	Priority Priority
}

// Group returns the plan's members and those that are down.
func (p Plan) Group() model.Group { return model.Group{Members: p.Tile, Down: p.Down} }

// Schedule builds the plan's broadcast schedule in memory. A [Router] streams it.
func (p Plan) Schedule() (model.Schedule, error) {
	router, err := NewRouter(p)
	if err != nil {
		return model.Schedule{}, err
	}
	schedule := model.Schedule{Group: p.Group(), Op: model.Broadcast}
	if ingress, ok := router.Ingress(); ok {
		schedule.Entries = []model.Rank{ingress}
	}
	schedule.Steps = slices.AppendSeq(make([]model.Step, 0, max(schedule.LiveCount()-1, 0)), router.Steps)
	return schedule, router.Err()
}

// Jagged plans a cast to any set of ranks. It routes over the smallest one-dimensional tile that
// encloses them, with the other ranks down.
func Jagged(ranks model.RankSet, tiling model.Tiling) (Plan, error) {
	if err := model.CheckEnumerable(ranks.Len()); err != nil {
		return Plan{}, err
	}
	sorted := slices.Collect(ranks.All())
	if len(sorted) == 0 {
		return Plan{}, errors.New("there are no members")
	}
	stride := 0
	for _, rank := range sorted {
		for gap := int(rank - sorted[0]); gap != 0; {
			stride, gap = gap, stride%gap
		}
	}
	stride = max(stride, 1)
	tile, err := model.NewTile(sorted[0], []int{int(sorted[len(sorted)-1]-sorted[0])/stride + 1}, []int{stride})
	if err != nil {
		return Plan{}, err
	}
	return Plan{Tile: tile, Tiling: tiling}.Only(ranks)
}

// Only returns the plan with every member outside ranks down. The tile must enclose ranks.
func (p Plan) Only(ranks model.RankSet) (Plan, error) {
	if err := model.CheckEnumerable(p.Tile.Len()); err != nil {
		return Plan{}, err
	}
	for rank := range ranks.All() {
		if _, ok := p.Tile.IndexOf(rank); !ok {
			return Plan{}, fmt.Errorf("rank %d is not a member of %v", rank, p.Tile)
		}
	}
	var down []model.Rank
	for rank := range p.Tile.All() {
		if !ranks.Contains(rank) || p.Down.Contains(rank) {
			down = append(down, rank)
		}
	}
	p.Down = model.Ranks(down...)
	return p, nil
}
