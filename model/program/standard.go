package program

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Algorithm is one standard algorithm for one collective.
type Algorithm struct {
	Name string
	Op   model.Op
	// Variable says that it takes [model.Call.Counts] or [model.Call.Matrix].
	Variable bool
	// PowerOfTwo says that it is defined only for such a number of ranks.
	PowerOfTwo bool
	// RankOrder says that it combines in rank order, and so suits an operator that does not commute.
	RankOrder bool
	// Group is the number of ranks under each leader of a hierarchy. Zero means about the square root.
	Group int

	write func(member)
	// dense, if not 0, bounds the number of steps by this many for each pair of ranks.
	dense int
}

// Algorithms lists the standard algorithms.
func Algorithms() []Algorithm {
	const doubling, halving = "recursive-doubling", "halving-doubling"
	return []Algorithm{
		{Name: "ring", Op: model.AllReduce, write: member.ringAllReduce, dense: 4},
		{Name: "ring", Op: model.ReduceScatter, Variable: true, write: member.ringReduceScatter, dense: 2},
		{Name: "ring", Op: model.AllGather, Variable: true, write: member.ringAllGather, dense: 2},
		{Name: doubling, Op: model.AllReduce, RankOrder: true, write: member.doublingAllReduce},
		{Name: doubling, Op: model.AllGather, Variable: true, PowerOfTwo: true, write: member.doublingAllGather},
		{Name: doubling, Op: model.Scan, RankOrder: true, write: member.doublingScan},
		{Name: doubling, Op: model.ExclusiveScan, RankOrder: true, write: member.doublingScan},
		{Name: halving, Op: model.AllReduce, RankOrder: true, write: member.halvingAllReduce},
		{Name: halving, Op: model.ReduceScatter, Variable: true, PowerOfTwo: true, write: member.halvingReduceScatter},
		{Name: "bruck", Op: model.AllGather, Variable: true, write: member.bruckAllGather},
		{Name: "bruck", Op: model.AllToAll, write: member.bruckAllToAll, dense: 12},
		{Name: "binomial", Op: model.Broadcast, write: member.binomialBroadcast},
		{Name: "binomial", Op: model.Reduce, RankOrder: true, write: member.binomialReduce},
		{Name: "binomial", Op: model.Scatter, Variable: true, write: member.binomialScatter},
		{Name: "binomial", Op: model.Gather, Variable: true, write: member.binomialGather},
		{Name: "pairwise", Op: model.AllToAll, Variable: true, write: member.pairwiseAllToAll, dense: 3},
		{Name: "pairwise", Op: model.Exchange, Variable: true, write: member.pairwiseAllToAll, dense: 6},
		{Name: "pairwise", Op: model.ReduceScatter, Variable: true, write: member.pairwiseReduceScatter, dense: 2},
		{Name: "hierarchy", Op: model.AllReduce, RankOrder: true, write: member.hierarchyAllReduce},
		{Name: "hierarchy", Op: model.AllGather, Variable: true, write: member.hierarchyAllGather},
		{Name: "one-shot", Op: model.AllReduce, RankOrder: true, write: member.oneShotAllReduce, dense: 3},
		{Name: "two-shot", Op: model.AllReduce, RankOrder: true, write: member.twoShotAllReduce, dense: 4},
		{Name: "packets", Op: model.AllGather, Variable: true, write: member.packetAllGather, dense: 12},
	}
}

// FindAlgorithm returns the algorithm of that name for a collective, or its first one if op is empty.
func FindAlgorithm(name string, op model.Op) (Algorithm, error) {
	var names []string
	var ops []model.Op
	for _, a := range Algorithms() {
		names = append(names, a.Name)
		if !strings.EqualFold(a.Name, name) {
			continue
		}
		ops = append(ops, a.Op)
		if op == "" || op == a.Op {
			return a, nil
		}
	}
	if ops != nil {
		return Algorithm{}, fmt.Errorf("%s does %s, not %s", name, words.List(ops, 0), op)
	}
	return Algorithm{}, fmt.Errorf("%.40q is not an algorithm; they are %s", name, words.List(slices.Compact(names), 0))
}

// Program writes the algorithm for a call, or refuses a call that it is not defined for. The program is
// also right after [Program.SetInPlace], unless the call has a matrix of counts.
func (a Algorithm) Program(call model.Call) (*Program, error) {
	if err := call.Validate(); err != nil {
		return nil, err
	}
	n := call.Members.Len()
	switch {
	case a.write == nil || call.Op != a.Op:
		return nil, fmt.Errorf("%s is not an algorithm for %s", a.Name, call.Op)
	case call.Whole || call.Padding != nil:
		return nil, errors.New("the standard algorithms work chunk by chunk, without padding")
	case !a.Variable && (call.Counts != nil || call.Matrix != nil):
		return nil, fmt.Errorf("%s %s does not take variable counts", a.Name, a.Op)
	case a.PowerOfTwo && n&(n-1) != 0:
		return nil, fmt.Errorf("%s %s is defined only for a power of two of ranks, not %d", a.Name, a.Op, n)
	case n > maxStandardRanks || a.dense*n*n > maxStandardSteps:
		return nil, fmt.Errorf("%s %s on %d ranks is past the limit of %s ranks or %s steps", a.Name, a.Op, n, words.Limit(maxStandardRanks), words.Limit(maxStandardSteps))
	}
	b := NewBuilder(a.Name, call)
	if _, err := b.Build(); err != nil { // buffers past the limit are refused before any step is written
		return nil, err
	}
	m := member{call: &call, n: n, group: a.Group, starts: make([]int, n+1)}
	for i := range n {
		m.starts[i+1] = m.starts[i] + call.Block(model.Index(i))
		if !call.Op.Blocked() {
			m.starts[i+1] = (i + 1) * call.Count / n
		}
	}
	for m.me = range n {
		m.ThreadBuilder = b.Thread(m.rank(m.me))
		a.write(m)
	}
	return b.Build()
}

const (
	maxStandardRanks = 1 << 16
	maxStandardSteps = 1 << 24
)

// member writes one member's thread. Algorithms speak of members by index, and rank turns that into a rank.
type member struct {
	*ThreadBuilder
	call         *model.Call
	me, n, group int
	// starts cuts the data into one block for each member, also where the collective has no blocks.
	starts []int
}

// wrap brings an index into the ring of members.
func (m member) wrap(i int) int { return (i%m.n + m.n) % m.n }

func (m member) rank(i int) model.Rank { return m.call.Members.RankAt(model.Index(m.wrap(i))) }

// blocks returns the blocks from begin up to end, in a buffer that holds all of them.
func (m member) blocks(buffer Buffer, begin, end int) (Slot, int) {
	return buffer.At(m.starts[begin]), m.starts[end] - m.starts[begin]
}

func (m member) block(buffer Buffer, i int) (Slot, int) {
	return m.blocks(buffer, m.wrap(i), m.wrap(i)+1)
}

func (m member) sendBlocks(to int, buffer Buffer, begin, end int) {
	src, count := m.blocks(buffer, begin, end)
	m.Send(m.rank(to), src, count)
}

func (m member) receiveBlocks(from int, buffer Buffer, begin, end int) {
	dst, count := m.blocks(buffer, begin, end)
	m.Receive(m.rank(from), dst, count)
}

// placeOwnBlock starts an all-gather.
func (m member) placeOwnBlock() {
	dst, count := m.block(Output, m.me)
	m.Copy(dst, Input.At(0), count)
}

// combineFrom folds a peer's chunks into dst, with the lower member on the left.
func (m member) combineFrom(peer int, dst Slot, count int) {
	m.ReceiveCombine(m.rank(peer), dst, dst, count).Swap = peer < m.me
}
