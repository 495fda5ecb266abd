package program

import (
	"math/bits"

	"github.com/tilecheck/tilecheck/model"
)

// The algorithms here double, or halve, the distance to the peer in each round.

// cube is the power of two of members that run a butterfly. The first extra pairs of members count as one.
type cube struct{ size, extra, position int }

func (c cube) member(position int) int { return position + min(position, c.extra) }

// inCube leaves an all-reduce in the output, by running butterfly on a cube of the members.
func (m member) inCube(butterfly func(cube)) {
	size := 1 << (bits.Len(uint(m.n)) - 1)
	extra, out, count := m.n-size, Output.At(0), m.call.Count
	paired := m.me < 2*extra
	if paired && m.me%2 == 1 {
		m.Send(m.rank(m.me-1), Input.At(0), count)
		m.Receive(m.rank(m.me-1), out, count)
		return
	}
	m.Copy(out, Input.At(0), count)
	if paired {
		m.combineFrom(m.me+1, out, count)
	}
	butterfly(cube{size, extra, m.me - min(m.me/2, extra)})
	if paired {
		m.Send(m.rank(m.me+1), out, count)
	}
}

func (m member) doublingAllReduce() {
	m.inCube(func(c cube) {
		for distance := 1; distance < c.size; distance *= 2 {
			peer := c.member(c.position ^ distance)
			m.Send(m.rank(peer), Output.At(0), m.call.Count)
			m.combineFrom(peer, Output.At(0), m.call.Count)
		}
	})
}

func (m member) halvingAllReduce() {
	m.inCube(func(c cube) { m.halveAndDouble(c, 1, 0, m.call.Count) })
}

// halveAndDouble reduces one half of the chunks from begin up to end while the peer reduces the other,
// and then swaps the results.
func (m member) halveAndDouble(c cube, distance, begin, end int) {
	if distance == c.size {
		return
	}
	peer, middle := c.member(c.position^distance), (begin+end)/2
	mine, theirs := [2]int{begin, middle}, [2]int{middle, end}
	if peer < m.me {
		mine, theirs = theirs, mine
	}
	m.Send(m.rank(peer), Output.At(theirs[0]), theirs[1]-theirs[0])
	m.combineFrom(peer, Output.At(mine[0]), mine[1]-mine[0])
	m.halveAndDouble(c, 2*distance, mine[0], mine[1])
	m.trade(peer, Output.At(theirs[0]), theirs[1]-theirs[0], Output.At(mine[0]), mine[1]-mine[0])
}

func (m member) halvingReduceScatter() {
	m.Copy(Scratch.At(0), Input.At(0), m.starts[m.n])
	for distance := m.n / 2; distance > 0; distance /= 2 {
		mine := m.me &^ (distance - 1)
		m.sendBlocks(m.me^distance, Scratch, mine^distance, mine^distance+distance)
		dst, count := m.blocks(Scratch, mine, mine+distance)
		m.combineFrom(m.me^distance, dst, count)
	}
	src, count := m.block(Scratch, m.me)
	m.Copy(Output.At(0), src, count)
}

func (m member) doublingAllGather() {
	m.placeOwnBlock()
	for distance := 1; distance < m.n; distance *= 2 {
		mine := m.me &^ (distance - 1)
		m.sendBlocks(m.me^distance, Output, mine, mine+distance)
		m.receiveBlocks(m.me^distance, Output, mine^distance, mine^distance+distance)
	}
}

// doublingScan is an inclusive scan in scratch. An exclusive one then shifts it by one member.
func (m member) doublingScan() {
	sum, count := Scratch.At(0), m.call.Count
	m.Copy(sum, Input.At(0), count)
	for distance := 1; distance < m.n; distance *= 2 {
		if m.me+distance < m.n {
			m.Send(m.rank(m.me+distance), sum, count)
		}
		if m.me >= distance {
			m.combineFrom(m.me-distance, sum, count)
		}
	}
	if m.call.Op == model.Scan {
		m.Copy(Output.At(0), sum, count)
		return
	}
	if m.me+1 < m.n {
		m.Send(m.rank(m.me+1), sum, count)
	}
	if m.me > 0 {
		m.Receive(m.rank(m.me-1), Output.At(0), count)
	}
}

// run returns the length of the given number of blocks from first on, round the ring.
func (m member) run(first, blocks int) int {
	first = m.wrap(first)
	if first+blocks <= m.n {
		return m.starts[first+blocks] - m.starts[first]
	}
	return m.starts[m.n] - m.starts[first] + m.starts[first+blocks-m.n]
}

// unrotate copies scratch, whose blocks start with this member's, to the output.
func (m member) unrotate() {
	dst, count := m.blocks(Output, m.me, m.n)
	m.Copy(dst, Scratch.At(0), count)
	m.Copy(Output.At(0), Scratch.At(count), m.starts[m.me])
}

func (m member) bruckAllGather() {
	m.Copy(Scratch.At(0), Input.At(0), m.run(m.me, 1))
	for have := 1; have < m.n; have *= 2 {
		blocks := min(have, m.n-have)
		m.Send(m.rank(m.me-have), Scratch.At(0), m.run(m.me, blocks))
		m.Receive(m.rank(m.me+have), Scratch.At(m.run(m.me, have)), m.run(m.me+have, blocks))
	}
	m.unrotate()
}

// bruckAllToAll keeps at position i of scratch a block that travels i members, one bit of i in each round.
func (m member) bruckAllToAll() {
	count := m.call.Count
	packed := Scratch.At(m.n * count)
	for i := range m.n {
		m.Copy(Scratch.At(i*count), Input.At(m.wrap(m.me+i)*count), count)
	}
	for distance := 1; distance < m.n; distance *= 2 {
		var moving []Slot
		for i := distance; i < m.n; i = (i + 1) | distance {
			m.Copy(packed.Plus(len(moving)*count), Scratch.At(i*count), count)
			moving = append(moving, Scratch.At(i*count))
		}
		m.Send(m.rank(m.me+distance), packed, len(moving)*count)
		m.Receive(m.rank(m.me-distance), packed, len(moving)*count)
		for i, slot := range moving {
			m.Copy(slot, packed.Plus(i*count), count)
		}
	}
	for i := range m.n {
		m.Copy(Output.At(m.wrap(m.me-i)*count), Scratch.At(i*count), count)
	}
}
