package program

import "github.com/tilecheck/tilecheck/model"

// The algorithms here pass blocks to a neighbour, or to each other member in turn.

// ringReduce sends each block once round the ring, so that its sum ends in work at its own member.
func (m member) ringReduce(work Buffer) {
	from := Input
	for round := 1; round < m.n; round++ {
		src, count := m.block(from, m.me-round)
		m.Send(m.rank(m.me+1), src, count)
		dst, count := m.block(work, m.me-round-1)
		m.ReceiveCombine(m.rank(m.me-1), dst, Input.At(int(dst.Offset)), count)
		from = work
	}
	if m.n == 1 {
		m.Copy(work.At(0), Input.At(0), m.starts[1])
	}
}

func (m member) ringSpread() {
	for round := range m.n - 1 {
		src, count := m.block(Output, m.me-round)
		m.Send(m.rank(m.me+1), src, count)
		dst, count := m.block(Output, m.me-round-1)
		m.Receive(m.rank(m.me-1), dst, count)
	}
}

func (m member) ringAllReduce() {
	m.ringReduce(Output)
	m.ringSpread()
}

func (m member) ringReduceScatter() {
	m.ringReduce(Scratch)
	src, count := m.block(Scratch, m.me)
	m.Copy(Output.At(0), src, count)
}

func (m member) ringAllGather() {
	m.placeOwnBlock()
	m.ringSpread()
}

// pairwiseAllToAll pairs the members whose indices add up to the round. An exchange does it twice:
// for the lengths, and then for the blocks.
func (m member) pairwiseAllToAll() {
	lengths := m.call.Lengths()
	for round := range lengths {
		peer := m.wrap(round - m.me)
		m.trade(peer, Output.At(peer), 1, Input.At(peer), 1)
	}
	in, out := append(make([]int, 0, m.n+1), lengths), append(make([]int, 0, m.n+1), lengths)
	for peer := range m.n {
		in = append(in, in[peer]+m.call.Amount(model.Index(m.me), model.Index(peer)))
		out = append(out, out[peer]+m.call.Amount(model.Index(peer), model.Index(m.me)))
	}
	for round := range m.n {
		peer := m.wrap(round - m.me)
		m.trade(peer, Output.At(out[peer]), out[peer+1]-out[peer], Input.At(in[peer]), in[peer+1]-in[peer])
	}
}

func (m member) trade(peer int, dst Slot, receives int, src Slot, sends int) {
	if peer == m.me {
		m.Copy(dst, src, sends)
		return
	}
	m.Send(m.rank(peer), src, sends)
	m.Receive(m.rank(peer), dst, receives)
}

func (m member) pairwiseReduceScatter() {
	own, count := m.block(Input, m.me)
	m.Copy(Output.At(0), own, count)
	for round := 1; round < m.n; round++ {
		src, sends := m.block(Input, m.me+round)
		m.Send(m.rank(m.me+round), src, sends)
		m.ReceiveCombine(m.rank(m.me-round), Output.At(0), Output.At(0), count)
	}
}
