package programs

// A clock is a vector clock: for each thread, a step number below which all its steps are known. It is a tree whose
// nodes are shared and never change, so that a copy is free, and a join skips what two clocks have in common.
// The nil clock knows nothing.
type clock struct {
	children [clockWidth]*clock
	stamps   [clockWidth]stepNo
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
	top  int
	edit int32
}

func newClocks(threads int) clocks {
	var c clocks
	for threads > clockWidth<<c.top {
		c.top += clockBits
	}
	return c
}

// seal ends an edit. Until then a clock that was returned may be changed by the next call that is given it.
func (c *clocks) seal() { c.edit++ }

func (c *clocks) at(node *clock, thread int32) stepNo {
	for shift := c.top; shift > 0 && node != nil; shift -= clockBits {
		node = node.children[thread>>shift%clockWidth]
	}
	if node == nil {
		return 0
	}
	return node.stamps[thread%clockWidth]
}

func (c *clocks) editable(node *clock) *clock {
	if node != nil && node.edit == c.edit {
		return node
	}
	fresh := new(clock)
	if node != nil {
		*fresh = *node
	}
	fresh.edit = c.edit
	return fresh
}

// raise returns the clock with one thread's stamp at least as given.
func (c *clocks) raise(root *clock, thread int32, stamp stepNo) *clock {
	if c.at(root, thread) >= stamp {
		return root
	}
	root = c.editable(root)
	node := root
	for shift := c.top; shift > 0; shift -= clockBits {
		child := &node.children[thread>>shift%clockWidth]
		node = c.editable(*child)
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
	children := a.children
	for i, theirs := range &b.children {
		if theirs != children[i] {
			children[i] = c.joinAt(children[i], theirs, shift-clockBits)
		}
	}
	if children == b.children {
		return b
	}
	if children != a.children {
		a = c.editable(a)
		a.children = children
	}
	return a
}

func (c *clocks) joinLeaves(a, b *clock) *clock {
	var stamps [clockWidth]stepNo
	for i := range stamps {
		stamps[i] = max(a.stamps[i], b.stamps[i])
	}
	if stamps == b.stamps {
		return b
	}
	if stamps != a.stamps {
		a = c.editable(a)
		a.stamps = stamps
	}
	return a
}

func sameClock(a, b *clock) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	for i := range a.children {
		if !sameClock(a.children[i], b.children[i]) {
			return false
		}
	}
	return a.stamps == b.stamps
}
