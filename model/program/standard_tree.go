package program

import (
	"math"
	"slices"
)

// The algorithms here follow a binomial tree, or a leader for each group.

func (m member) root() int {
	root, _ := m.call.Members.IndexOf(m.call.Root)
	return int(root)
}

// branch is a child in a binomial tree: how far after its parent it is, and how many members it heads.
type branch struct{ distance, size int }

// binomial returns how far before this member its parent is, which is 0 at the root, how many members it
// heads, and its children, nearest first.
func (m member) binomial(root int) (up, size int, children []branch) {
	position := m.wrap(m.me - root)
	up, size = position&-position, m.n-position
	if up > 0 {
		size = min(size, up)
	}
	for distance := 1; distance < size; distance *= 2 {
		children = append(children, branch{distance, min(distance, size-distance)})
	}
	return up, size, children
}

func (m member) binomialBroadcast() {
	up, _, children := m.binomial(m.root())
	if up == 0 {
		m.Copy(Output.At(0), Input.At(0), m.call.Count)
	} else {
		m.Receive(m.rank(m.me-up), Output.At(0), m.call.Count)
	}
	for _, child := range slices.Backward(children) {
		m.Send(m.rank(m.me+child.distance), Output.At(0), m.call.Count)
	}
}

// binomialReduce sums towards the first member, to keep rank order, and that one hands the sum to the root.
func (m member) binomialReduce() {
	up, _, children := m.binomial(0)
	sum, count := Scratch.At(0), m.call.Count
	m.Copy(sum, Input.At(0), count)
	for _, child := range children {
		m.combineFrom(m.me+child.distance, sum, count)
	}
	switch {
	case up > 0:
		m.Send(m.rank(m.me-up), sum, count)
	case m.root() > 0:
		m.Send(m.call.Root, sum, count)
	default:
		m.Copy(Output.At(0), sum, count)
	}
	if up > 0 && m.me == m.root() {
		m.Receive(m.rank(0), Output.At(0), count)
	}
}

func (m member) binomialScatter() {
	up, size, children := m.binomial(m.root())
	if up == 0 {
		src, count := m.blocks(Input, m.me, m.n)
		m.Copy(Scratch.At(0), src, count)
		m.Copy(Scratch.At(count), Input.At(0), m.starts[m.me])
	} else {
		m.Receive(m.rank(m.me-up), Scratch.At(0), m.run(m.me, size))
	}
	for _, child := range slices.Backward(children) {
		m.Send(m.rank(m.me+child.distance), Scratch.At(m.run(m.me, child.distance)), m.run(m.me+child.distance, child.size))
	}
	m.Copy(Output.At(0), Scratch.At(0), m.run(m.me, 1))
}

func (m member) binomialGather() {
	up, size, children := m.binomial(m.root())
	m.Copy(Scratch.At(0), Input.At(0), m.run(m.me, 1))
	for _, child := range children {
		m.Receive(m.rank(m.me+child.distance), Scratch.At(m.run(m.me, child.distance)), m.run(m.me+child.distance, child.size))
	}
	if up == 0 {
		m.unrotate()
	} else {
		m.Send(m.rank(m.me-up), Scratch.At(0), m.run(m.me, size))
	}
}

// hierarchy gathers to each group's leader and then to the first leader, and spreads the whole output back.
// Take and give move the part that stands for the members from begin up to end. The last group may be short.
func (m member) hierarchy(outputLen int, take func(begin, end int), give func(to, end int)) {
	size := min(m.group, m.n)
	if size <= 0 {
		size = int(math.Ceil(math.Sqrt(float64(m.n))))
	}
	parent, end := m.me-m.me%size, m.me+1
	var children []int
	if parent == m.me {
		parent, end = 0, min(m.me+size, m.n)
	}
	for child := m.me + 1; child < end; child++ {
		take(child, child+1)
		children = append(children, child)
	}
	if m.me > 0 {
		give(parent, end)
		m.Receive(m.rank(parent), Output.At(0), outputLen)
	}
	for leader := size; m.me == 0 && leader < m.n; leader += size {
		take(leader, min(leader+size, m.n))
		children = append(children, leader)
	}
	for _, child := range slices.Backward(children) {
		m.Send(m.rank(child), Output.At(0), outputLen)
	}
}

func (m member) hierarchyAllReduce() {
	out, count := Output.At(0), m.call.Count
	m.Copy(out, Input.At(0), count)
	m.hierarchy(count,
		func(child, _ int) { m.combineFrom(child, out, count) },
		func(parent, _ int) { m.Send(m.rank(parent), out, count) })
}

func (m member) hierarchyAllGather() {
	m.placeOwnBlock()
	m.hierarchy(m.starts[m.n],
		func(child, end int) { m.receiveBlocks(child, Output, child, end) },
		func(parent, end int) { m.sendBlocks(parent, Output, m.me, end) })
}
