package programs

import "slices"

// A clock is a vector clock: for each thread, a step number below which all its steps are known. It is a tree whose
// nodes are shared and never change, so that a copy is free, and a join skips what two clocks have in common.
// The nil clock knows nothing.
type clock struct {
	// A leaf has stamps, and any other node has children.
	stamps   [clockWidth]stepNo
	children *[clockWidth]*clock
	// edit is the number of the edit that made the node, which alone may change it.
	edit int32
}

const (
	clockBits  = 4
	clockWidth = 1 << clockBits
)

// clocks makes the clocks of one run.
type clocks struct {
	// top is how far a thread's number is shifted to find its child of the root. It is 0 in a leaf.
	top int
	// edit is the edit in progress, and latest the highest number that one has had.
	edit, latest int32
}

func newClocks(threads int) clocks {
	var c clocks
	for threads > clockWidth<<c.top {
		c.top += clockBits
	}
	return c
}

// seal ends an edit. Until then a clock that was returned may be changed by the next call that is given it.
func (c *clocks) seal() {
	c.latest++
	c.edit = c.latest
}

func (c *clocks) at(node *clock, thread int32) stepNo {
	for shift := c.top; shift > 0 && node != nil; shift -= clockBits {
		node = node.children[thread>>shift%clockWidth]
	}
	if node == nil {
		return 0
	}
	return node.stamps[thread%clockWidth]
}

// editable returns the node or a copy of it, whichever this edit may change. shift is 0 for a leaf.
func (c *clocks) editable(node *clock, shift int) *clock {
	if node != nil && node.edit == c.edit {
		return node
	}
	if shift == 0 {
		leaf := &clock{edit: c.edit}
		if node != nil {
			leaf.stamps = node.stamps
		}
		return leaf
	}
	branch := &clock{children: new([clockWidth]*clock), edit: c.edit}
	if node != nil {
		*branch.children = *node.children
	}
	return branch
}

// raise returns the clock with one thread's stamp at least as given.
func (c *clocks) raise(root *clock, thread int32, stamp stepNo) *clock {
	if c.at(root, thread) >= stamp {
		return root
	}
	root = c.editable(root, c.top)
	node := root
	for shift := c.top; shift > 0; shift -= clockBits {
		child := &node.children[thread>>shift%clockWidth]
		node = c.editable(*child, shift-clockBits)
		if node != *child {
			*child = node
		}
	}
	node.stamps[thread%clockWidth] = stamp
	return root
}

// join returns what two clocks know together. It does not change the second.
func (c *clocks) join(a, b *clock) *clock { return c.joinAt(a, b, c.top) }

func (c *clocks) joinAt(a, b *clock, shift int) *clock {
	switch {
	case a == b || b == nil:
		return a
	case a == nil:
		return b
	case shift == 0:
		return c.joinLeaves(a, b)
	}
	children := *a.children
	for i, theirs := range b.children {
		if theirs != children[i] {
			children[i] = c.joinAt(children[i], theirs, shift-clockBits)
		}
	}
	if children == *b.children {
		return b
	}
	if children != *a.children {
		a = c.editable(a, shift)
		*a.children = children
	}
	return a
}

func (c *clocks) joinLeaves(a, b *clock) *clock {
	// Most often one has all that the other does. Each of these is negative if that leaf lacks something.
	var aLacks, bLacks stepNo
	for i := range clockWidth {
		aLacks |= a.stamps[i] - b.stamps[i]
		bLacks |= b.stamps[i] - a.stamps[i]
	}
	if bLacks >= 0 {
		return b
	}
	if aLacks >= 0 {
		return a
	}
	a = c.editable(a, 0)
	for i := range clockWidth {
		a.stamps[i] = max(a.stamps[i], b.stamps[i])
	}
	return a
}

func sameClock(a, b *clock) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	if a.children == nil {
		return a.stamps == b.stamps
	}
	return slices.EqualFunc(a.children[:], b.children[:], sameClock)
}
