package conformance

import (
	"errors"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/bounds"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

func routeTopic() *topic {
	return &topic{
		name:   "route",
		laws:   append(cast.Laws(model.Broadcast, cast.AsSet), spec.TilingFanOut, spec.TilingDepth),
		answer: answerRoute, judge: judge.route, validate: validatePlan,
		small: smallRoutes, sample: sampleRoute, samples: 2500, simpler: simplerRoutes,
		cluster: clusterRoute, clusters: 400, everyday: everydayRoutes,
	}
}

// Routed is the answer to a route request.
func Routed(entries []model.Rank, steps []model.Step) Answer {
	answer := Answer{"ingress": nil, "steps": append([]model.Step{}, steps...)}
	if len(entries) == 1 {
		answer["ingress"] = entries[0]
	} else if len(entries) > 1 {
		delete(answer, "ingress")
		answer["entries"] = entries
	}
	return answer
}

func answerRoute(r Request) (Answer, error) {
	schedule, err := r.schedule()
	return Routed(schedule.Entries, schedule.Steps), err
}

func validatePlan(r Request) error {
	if r.Down == nil || r.Order == "" {
		return errors.New(`the request needs "order" and "down"`)
	}
	return nil
}

func readSchedule(r *adapter.Reply, group model.Group) model.Schedule {
	s := model.Schedule{Group: group}
	switch ingress, entries := r.Get("ingress"), r.Get("entries"); {
	case entries.Given():
		s.Entries = adapter.ListOf(r, entries, r.Rank)
		if ingress.Given() && !slices.Contains(s.Entries, r.Rank(ingress)) {
			r.Complain(ingress, `one of "entries"`)
		}
	case ingress.Text.Kind() != 'n':
		s.Entries = []model.Rank{r.Rank(ingress)}
	}
	s.Steps = r.Steps(r.Get("steps"))
	return s
}

func (j judge) route(r Request, reply *adapter.Reply) spec.Findings {
	got := readSchedule(reply, r.Group())
	if reply.Err != nil {
		return nil
	}
	if findings := cast.Contract(got, cast.AsSet); len(findings) > 0 {
		return findings
	}
	findings := j.limits.Check(got)
	if r.Tiling == "" {
		return findings
	}
	findings = append(findings, boundsOf(r, got)...)
	if j.level == Contract {
		return findings
	}
	want := must(r.schedule())
	differences := sameTree(got, want)
	if len(differences) == 0 && j.level == Exact {
		differences = firstDifference("step", got.Steps, want.Steps)
	}
	return append(findings, differences...)
}

// boundsOf holds a lawful schedule to what its tiling promises when no rank is down.
func boundsOf(r Request, s model.Schedule) spec.Findings {
	if s.Down.Len() > 0 {
		return nil
	}
	cut := must(r.plan()).Tiling
	extent := extentOf(s)
	if _, isBlock := cut.(tiling.Block); isBlock && len(s.Entries) > 1 {
		// A caller that sends to several entries makes some of the hops itself.
		extent.Depth = max(extent.Depth, activeDims(*r.Tile))
	}
	return bounds.Check(cut, r.Tile.Sizes(), extent)
}

// inPreorder lists the steps of a lawful schedule so that their receivers are in preorder.
func inPreorder(s model.Schedule) []model.Step {
	sends := map[model.Rank][]model.Step{}
	for _, step := range slices.Backward(s.Steps) {
		sends[step.From] = append(sends[step.From], step)
	}
	var ordered, stack []model.Step
	for _, entry := range s.Entries {
		for stack = append(stack, sends[entry]...); len(stack) > 0; {
			step := stack[len(stack)-1]
			ordered, stack = append(ordered, step), append(stack[:len(stack)-1], sends[step.To]...)
		}
	}
	return ordered
}

// sameTree compares two lawful schedules.
func sameTree(got, want model.Schedule) spec.Findings {
	if !slices.Equal(got.Entries, want.Entries) {
		return spec.Found(spec.ConformSameTree, "differs", "the cast enters at %v, where the model's enters at rank %d",
			got.Entries, want.Entries[0])
	}
	sender := map[model.Rank]model.Rank{}
	for _, step := range got.Steps {
		sender[step.To] = step.From
	}
	for _, step := range want.Steps {
		if sender[step.To] != step.From {
			return spec.Found(spec.ConformSameTree, "differs", "rank %d receives from rank %d, but in the model from rank %d",
				step.To, sender[step.To], step.From)
		}
	}
	return nil
}

func routeOver(tile model.Tile, cut string, order tiling.Order, down model.RankSet) Request {
	return Request{Type: "route", Tile: &tile, Tiling: cut, Order: string(order), Down: &down}
}

// smallRoutes takes every tiling over the small tiles, with more failure sets the smaller the tile.
func smallRoutes(h hello) iter.Seq[Request] {
	return func(yield func(Request) bool) {
		orders, count := []tiling.Order{tiling.BFS, tiling.DFS}, 0
		for tile := range smallTiles(h, 12, 40, 2049) {
			fanouts := []int{1, 2, 3}
			if tile.Len() > 40 {
				fanouts = []int{4}
			}
			for _, down := range smallFailureSets(h, tile) {
				for _, cut := range h.tilingNames(fanouts...) {
					order := tiling.BFS
					count++
					if cut != "" {
						order = orders[sweep.CaseSeed(0, "order", count)>>40%2]
					}
					if !yield(routeOver(tile, cut, order, down)) {
						return
					}
				}
			}
		}
	}
}

func smallFailureSets(h hello, tile model.Tile) []model.RankSet {
	members, plain := slices.Collect(tile.All()), !isSliced(tile) && activeDims(tile) == tile.Dims()
	switch {
	case !h.down:
		return []model.RankSet{{}}
	case len(members) <= 3 || plain && len(members) <= 6:
		var sets []model.RankSet
		for set := range gen.FailureSets(tile) {
			sets = append(sets, set.Clone())
		}
		return sets
	case plain && len(members) <= 9:
		sets := []model.RankSet{{}, model.Ranks(members...)}
		for i, rank := range members {
			sets = append(sets, model.Ranks(rank), model.Ranks(rank, members[(i+1)%len(members)]))
		}
		return sets
	case len(members) <= 4:
		return []model.RankSet{{}, model.Ranks(members[0]), model.Ranks(members[2])}
	}
	return []model.RankSet{{}}
}

func sampleRoute(h hello, d dice) Request {
	tile := d.tile(h)
	fanout := pick(d, 1, 2, 2, 3, 4, 5, 8, 1+d.IntN(40))
	if tile.Len() > 256 {
		fanout += 6 // a chain this long overflows the stack of any recursive implementation in Python
	}
	r := routeOver(tile, pick(d, h.tilingNames(fanout)...), tiling.BFS, model.RankSet{})
	if r.Tiling != "" {
		r.Order = string(pick(d, tiling.BFS, tiling.DFS))
	}
	if h.down && d.IntN(3) > 0 {
		r.Down = new(gen.Failures(tile, must(r.plan()).Tiling).Example(d.Int()))
	}
	return r
}

func simplerRoutes(h hello, r Request) iter.Seq[Request] {
	plan := must(r.plan())
	return func(yield func(Request) bool) {
		live := r.Group().LiveCount()
		if live > 0 && r.Down.Len() > 0 && !yield(routeOver(must(model.RowMajor(live)), r.Tiling, plan.Order, model.RankSet{})) {
			return
		}
		for c := range (gen.Cast{Tile: plan.Tile, Order: plan.Order, Down: plan.Down}).Smaller() {
			if !yield(routeOver(c.Tile, r.Tiling, c.Order, c.Down)) {
				return
			}
		}
		for _, cut := range h.tilingNames(1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 32, 33) {
			if !yield(routeOver(plan.Tile, cut, plan.Order, plan.Down)) {
				return
			}
		}
		for tile := range otherTiles(plan.Tile) {
			cuts := []string{r.Tiling}
			if tile.Len() <= 16 {
				cuts = append(cuts, h.tilingNames(1, 2)...)
			}
			for _, down := range carriedSets(plan.Down, plan.Tile, tile) {
				for _, cut := range cuts {
					if !yield(routeOver(tile, cut, plan.Order, down)) {
						return
					}
				}
			}
		}
	}
}

// carriedSets guesses which failure sets over another tile might do what down does over this one.
func carriedSets(down model.RankSet, from, to model.Tile) []model.RankSet {
	if down.Len() == 0 {
		return []model.RankSet{{}}
	}
	sets := make([]model.RankSet, len(carriers))
	for i, carry := range carriers {
		for rank := range down.All() {
			if moved, ok := carry(rank, from, to); ok {
				sets[i].Add(moved)
			}
		}
	}
	for first := 0; to.Len() <= 16 && down.Len() <= 4 && first+down.Len() <= to.Len(); first++ {
		sets = append(sets, model.Ranks(slices.Collect(to.All())[first:first+down.Len()]...))
	}
	return sets
}
