package reliable

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// route is the tree over the members that are live in one view. The caller is the ingress's parent.
type route struct {
	parent   []actor
	children [][]actor
	// after caches the route of the next view, for each member that may be the next known to have crashed.
	after map[actor]*route
}

// route returns the tree of a view that the caller has reached.
func (p *Protocol) route(view int) *route {
	r, known := p.routes, p.store.Items(p.known)
	for i, dead := range known[:view] {
		next := r.after[actor(dead)]
		if next == nil {
			next = p.plan(known[:i+1])
			r.after[actor(dead)] = next
		}
		r = next
	}
	return r
}

func (p *Protocol) plan(dead []int) *route {
	plan, down := p.Plan, slices.Collect(p.Plan.Down.All())
	for _, member := range dead {
		down = append(down, p.ranks[member])
	}
	plan.Down = model.Ranks(down...)
	if plan.Root != nil && plan.Down.Contains(*plan.Root) {
		plan.Root = nil
	}
	schedule, err := plan.Schedule()
	if err != nil {
		panic(err) // the plan was lawful with fewer ranks down
	}
	actors := make(map[model.Rank]actor, len(p.ranks))
	for i, rank := range p.ranks {
		actors[rank] = actor(i)
	}
	r := &route{make([]actor, p.caller), make([][]actor, p.caller+1), map[actor]*route{}}
	link := func(from, to actor) { r.parent[to], r.children[from] = from, append(r.children[from], to) }
	for _, ingress := range schedule.Entries {
		link(p.caller, actors[ingress])
	}
	for _, step := range schedule.Steps {
		link(actors[step.From], actors[step.To])
	}
	return r
}
