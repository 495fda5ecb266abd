package tiling

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/bitset"
	"github.com/tilecheck/tilecheck/model"
)

// Router streams a plan's schedule. It keeps the fault-free tree of tiles, drops tiles with no live
// member, and sends between each tile's representative. It is not safe for concurrent use.
type Router struct {
	plan        Plan
	shapes      shapes
	whole       *shape
	consecutive bool
	down        bitset.Set // by index
	ingress     int        // by index; -1 when every member is down
	// The tiles whose steps are still to come are on the stack if depthFirst, and else in the queue.
	depthFirst bool
	stack      []visit
	queue      visitQueue
	err        error
}

// visit is a tile that has a live member.
type visit struct {
	shape          *shape
	root, delegate int32 // indices; the delegate is the tile's representative
	rootRank       model.Rank
}

// NewRouter checks a plan and prepares to route it.
func NewRouter(plan Plan) (*Router, error) {
	if plan.Tiling == nil {
		return nil, errors.New("the plan has no tiling")
	}
	if plan.Order != "" && plan.Order != BFS && plan.Order != DFS {
		return nil, fmt.Errorf("the order %q is not bfs or dfs", plan.Order)
	}
	if err := model.CheckEnumerable(plan.Tile.Len()); err != nil {
		return nil, err
	}
	r := &Router{plan: plan, shapes: newShapes(plan.Tile, plan.Tiling), consecutive: plan.Tile.Consecutive()}
	r.whole, r.depthFirst = r.shapes.of(plan.Tile.Sizes()), plan.Order == DFS
	if err := r.SetDown(plan.Down); err != nil {
		return nil, err
	}
	return r, nil
}

// SetDown replaces the ranks to route around, keeping what the router has learnt of the tiling.
// After an error the router has no ingress and no steps.
func (r *Router) SetDown(down model.RankSet) error {
	r.down, r.ingress = r.down.Reset(r.whole.members), -1
	for rank := range down.All() {
		index, ok := r.plan.Tile.IndexOf(rank)
		if !ok {
			return fmt.Errorf("rank %d is listed as down but is not a member of %v", rank, r.plan.Tile)
		}
		r.down.Add(int(index))
	}
	if r.plan.Root == nil {
		r.ingress = r.elect(r.whole, 0)
		return nil
	}
	switch index, ok := r.plan.Tile.IndexOf(*r.plan.Root); {
	case !ok:
		return fmt.Errorf("the root, rank %d, is not a member of %v", *r.plan.Root, r.plan.Tile)
	case r.down.Has(int(index)):
		return fmt.Errorf("the root, rank %d, is down", *r.plan.Root)
	default:
		r.ingress = int(index)
		return nil
	}
}

// Ingress returns the whole tile's representative. There is none when every member is down.
func (r *Router) Ingress() (model.Rank, bool) {
	if r.ingress < 0 {
		return 0, false
	}
	return r.rankAt(r.ingress), true
}

// Err returns why [Router.Steps] ended early: the tiling made a child that is outside its parent or
// no smaller. The built-in tilings never do.
func (r *Router) Err() error { return r.err }

// Steps is an iterator over the schedule: for step := range router.Steps.
func (r *Router) Steps(yield func(model.Step) bool) {
	if r.ingress < 0 {
		return
	}
	whole := visit{r.whole, 0, int32(r.ingress), r.plan.Tile.Root()}
	if !r.depthFirst {
		r.queue.reset()
		for tile, more := whole, true; more && r.visit(tile, yield); {
			tile, more = r.queue.pop()
		}
		return
	}
	for r.stack = append(r.stack[:0], whole); len(r.stack) > 0; {
		top := len(r.stack) - 1
		tile := r.stack[top]
		r.stack = r.stack[:top]
		if !r.visit(tile, yield) {
			return
		}
		slices.Reverse(r.stack[top:])
	}
}

// visit yields the steps to a tile's children, and queues those that have children of their own.
func (r *Router) visit(tile visit, yield func(model.Step) bool) bool {
	children := tile.shape.children
	if children == nil {
		children, r.err = r.shapes.split(tile.shape)
		if r.err != nil {
			return false
		}
	}
	from := tile.rootRank
	if tile.delegate != tile.root {
		from = r.rankAt(int(tile.delegate))
	}
	for i := range children {
		run := &children[i]
		root, rootRank := int(tile.root)+run.index, tile.rootRank+run.rank
		for range run.count {
			delegate, to := root, rootRank
			if tile.delegate != tile.root && r.shapes.holds(run.shape, root, int(tile.delegate)) {
				delegate, to = int(tile.delegate), from
			} else if r.plan.Priority != nil || r.down.Has(root) {
				delegate = r.elect(run.shape, root)
				if delegate >= 0 {
					to = r.rankAt(delegate)
				}
			}
			if delegate >= 0 {
				if to != from && !yield(model.Step{From: from, To: to}) {
					return false
				}
				if run.shape.members > 1 {
					r.postpone(visit{run.shape, int32(root), int32(delegate), rootRank})
				}
			}
			root, rootRank = root+run.indexStep, rootRank+run.rankStep
		}
	}
	// The hop tree leaves the root in no child, so the root alone is the last one.
	if tile.delegate != tile.root && !r.down.Has(int(tile.root)) {
		return yield(model.Step{From: from, To: tile.rootRank})
	}
	return true
}

func (r *Router) postpone(tile visit) {
	if r.depthFirst {
		r.stack = append(r.stack, tile)
	} else {
		r.queue.push(tile)
	}
}

// elect returns the index of a tile's representative, or -1 if it has no live member.
func (r *Router) elect(tile *shape, root int) int {
	if r.plan.Priority == nil && tile.contiguous {
		if first, ok := r.down.FirstAbsent(root, root+tile.members); ok {
			return first
		}
		return -1
	}
	best, bestValue := -1, int64(0)
	for nth := range tile.members {
		index := root + r.shapes.member(tile, nth)
		if r.down.Has(index) {
			continue
		}
		if r.plan.Priority == nil {
			return index
		}
		if value := r.plan.Priority(r.rankAt(index)); best < 0 || value < bestValue {
			best, bestValue = index, value
		}
	}
	return best
}

func (r *Router) rankAt(index int) model.Rank {
	if r.consecutive {
		return r.plan.Tile.Root() + model.Rank(index)
	}
	return r.plan.Tile.RankAt(model.Index(index))
}
