package program

import "fmt"

// barrier adds 1 to a counter at every other member, and waits until all of them have done so in this round.
// Two barriers in a row need two counters, or a fast member's next signal could stand in for a slow member's.
func (m member) barrier(counter string) {
	arrive := &Detail{Flag: Flag{Name: counter, Op: Add, Value: 1}}
	for i := 1; i < m.n; i++ {
		m.add(Step{Kind: Signal, To: m.peer(m.rank(m.me + i)), Detail: arrive}, 0)
	}
	m.Await(Flag{Name: counter, Op: AtLeast, Value: int64(m.n - 1), PerRound: int64(m.n - 1)})
}

// sumInputs sets dst to the sum of a range of every member's input, in rank order.
func (m member) sumInputs(dst, src Slot, count int) {
	m.Load(m.rank(0), dst, src, count)
	for i := 1; i < m.n; i++ {
		m.LoadCombine(m.rank(i), dst, src, count)
	}
}

// oneShotAllReduce reads every input between two barriers. It sums in scratch, since in place the peers
// are still reading its output.
func (m member) oneShotAllReduce() {
	m.barrier("entered")
	m.sumInputs(Scratch.At(0), Input.At(0), m.call.Count)
	m.barrier("read")
	m.Copy(Output.At(0), Scratch.At(0), m.call.Count)
}

// twoShotAllReduce sums one block, and then reads the others from their owners' scratch. It needs no closing
// barrier: scratch is refilled only after the next call's opening one.
func (m member) twoShotAllReduce() {
	m.barrier("entered")
	own, count := m.block(Input, m.me)
	m.sumInputs(Scratch.At(0), own, count)
	m.barrier("summed")
	for i := range m.n {
		dst, length := m.block(Output, m.me+i)
		m.Load(m.rank(m.me+i), dst, Scratch.At(0), length)
	}
}

// packetAllGather stores its block in every peer's scratch, with the round's number as its flag. It has no
// barrier. The rounds take two halves of scratch in turn, so a half rests for a call before it is refilled.
func (m member) packetAllGather() {
	packet := func(owner int, op FlagOp) (Flag, []Slot) {
		names := []string{fmt.Sprint("even packet ", owner), fmt.Sprint("odd packet ", owner)}
		slot, _ := m.block(Scratch, owner)
		return Flag{Name: names[0], Names: names, Op: op, Value: 1, PerRound: 1, Relaxed: true},
			[]Slot{slot, slot.Plus(m.starts[m.n])}
	}
	flag, slots := packet(m.me, Set)
	sent := &Detail{Flag: flag, Dsts: slots}
	for i := 1; i < m.n; i++ {
		_, count := m.block(Scratch, m.me)
		m.Store(m.rank(m.me+i), slots[0], Input.At(0), count).Detail = sent
	}
	m.placeOwnBlock()
	for i := 1; i < m.n; i++ {
		owner := m.wrap(m.me - i)
		flag, slots := packet(owner, Equals)
		dst, count := m.block(Output, owner)
		m.Await(flag)
		m.Copy(dst, slots[0], count).Detail = &Detail{Srcs: slots}
	}
}
