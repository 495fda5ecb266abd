package library

import (
	"bytes"
	"iter"
	"slices"
)

// smaller yields lawful cases that are simpler than c: with fewer calls, then fewer ranks, then fewer
// features, and last fewer elements, since a fault that depends on the values shows best among many.
func (d Description) smaller(c Case) iter.Seq[Case] {
	calls := c.Calls()
	var candidates []Case
	if len(calls) > 1 {
		for i := range calls {
			candidates = append(candidates, chain(slices.Delete(slices.Clone(calls), i, i+1)...))
		}
	}
	// A change to all calls keeps them on one communicator.
	for _, change := range regroupings(c) {
		changed := slices.Clone(calls)
		for i := range changed {
			change(&changed[i])
		}
		candidates = append(candidates, chain(changed...))
	}
	for i, call := range calls {
		for _, change := range slices.Concat(simplifications(call), reductions(call)) {
			changed := slices.Clone(calls)
			change(&changed[i])
			candidates = append(candidates, chain(changed...))
		}
	}
	return slices.Values(slices.DeleteFunc(candidates, func(candidate Case) bool {
		return bytes.Equal(candidate.json(), c.json()) || d.validate(candidate) != nil
	}))
}

// A change may replace a call's lists, but must not write into them: other cases share them.
type change func(*Case)

// regroupings move a case to the first few ranks of the world.
func regroupings(c Case) (changes []change) {
	for few := 1; few <= c.Tile.Len(); few++ {
		if c.Topology == nil {
			changes = append(changes, func(call *Case) { call.keepRanks(few) })
			continue
		}
		for _, topology := range topologiesOf(few) {
			if few == c.Tile.Len() && topology.String() == c.Topology.String() {
				changes = append(changes, func(call *Case) { call.keepRanks(few) })
				break // those after it are no plainer
			}
			changes = append(changes, func(call *Case) {
				call.keepRanks(few)
				call.Topology = topology
			})
		}
	}
	return changes
}

func (c *Case) keepRanks(few int) {
	n, all := c.Tile.Len(), c.Chunks
	few = min(few, n)
	c.Tile = firstRanks(few)
	c.Root = min(c.Root, few-1)
	c.Chunks = nil
	for i := range c.Function.amounts(few) {
		c.Chunks = append(c.Chunks, all[i/few*n+i%few])
	}
	c.SendViews = c.SendViews[:min(len(c.SendViews), few)]
	c.ReceiveViews = c.ReceiveViews[:min(len(c.ReceiveViews), few)]
	if c.Late != nil {
		c.Late = new(min(*c.Late, few-1))
	}
}

// simplifications each take a feature away.
func simplifications(c Case) []change {
	changes := []change{
		func(c *Case) { c.Algorithm = "" },
		func(c *Case) { c.Overlaps = false },
		func(c *Case) { c.Late = nil },
		func(c *Case) { c.Ignored = "" },
		func(c *Case) { c.Async = false },
		func(c *Case) { c.Stacked = false },
		func(c *Case) { c.SendViews = nil },
		func(c *Case) { c.ReceiveViews = nil },
		func(c *Case) { *c = c.withViews(Contiguous, Contiguous) },
		func(c *Case) { c.Extreme = false },
		func(c *Case) { c.Operator = Sum },
		func(c *Case) { c.Type = Type{} },
		func(c *Case) { c.Root = 0 },
		func(c *Case) { c.InPlace = false },
		func(c *Case) { c.Recording = false },
		func(c *Case) { c.Scattered = false },
		func(c *Case) { c.Chunks = evenChunks(c.Function, c.Tile.Len()) },
	}
	if c.Count == 0 {
		changes = append(changes, func(c *Case) { c.Count = 1 }) // having no elements is a feature too
	}
	if c.Ignored == Junk {
		changes = append(changes, func(c *Case) { c.Ignored = Null })
	}
	for _, view := range c.views() {
		changes = append(changes, func(c *Case) {
			c.SendViews = withoutView(c.SendViews, view)
			c.ReceiveViews = withoutView(c.ReceiveViews, view)
		})
	}
	if views := c.views(); len(views) > 2 || len(views) == 2 && views[0] != Contiguous {
		for _, view := range views {
			changes = append(changes, func(c *Case) { *c = c.withViews(view, view) })
		}
	}
	return changes
}

func withoutView(views []View, unwanted View) []View {
	views = slices.Clone(views)
	for i, view := range views {
		if view == unwanted {
			views[i] = Contiguous
		}
	}
	return views
}

// reductions bring the count down towards 1, by long steps first.
func reductions(c Case) (changes []change) {
	unit := 1
	if c.Paired() {
		unit = 2
	}
	for step := c.Count/unit - 1; step > 0; step /= 2 {
		changes = append(changes, func(call *Case) { call.Count = c.Count - step*unit })
	}
	return changes
}
