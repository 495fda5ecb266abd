package library

import (
	"bytes"
	"fmt"
	"math"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// The ways in which a call that returns can be wrong.
const (
	kindWrong     spec.Kind = "wrong"
	kindUnwritten spec.Kind = "unwritten"
	kindDiffers   spec.Kind = "differs"
	kindOrder     spec.Kind = "order"
	kindOverrun   spec.Kind = "overrun"
	kindChanged   spec.Kind = "changed"
	kindEarly     spec.Kind = "early"
)

// lawOf returns the law that a kind of failure breaks.
func (l Laws) lawOf(kind spec.Kind) spec.Law {
	switch kind {
	case kindWrong, kindUnwritten, kindDiffers:
		return l.Result
	case kindOrder:
		return l.RankOrder
	case kindOverrun:
		return l.InBounds
	case kindChanged:
		return l.InputKept
	case kindEarly:
		return l.Barrier
	}
	return l.Returns
}

// outcome is the judgement of a case.
type outcome struct {
	findings spec.Findings
	// refusal is the library's reason for declining a call.
	refusal string
	// surprise is a result that the library leaves open, but that few would expect.
	surprise string
	// returned counts the case's batches of calls that returned.
	returned int
}

// judge adds what came of a batch of calls to an outcome. It uses up the calls' memories.
func (l Laws) judge(calls []Call, came Return, o *outcome) {
	o.refusal = came.Refusal
	if came.Failure != nil {
		f := *came.Failure
		f.Law = l.Returns
		f.Unsure = f.Kind == KindSetUp || f.Kind == KindLate
		o.findings.Add(f)
	}
	if came.Failure != nil || came.Refusal != "" {
		return
	}
	o.returned++
	if first := calls[0]; first.Function.Barrier() && len(came.Early) > 0 {
		o.findings.Add(spec.Finding{Law: l.Barrier, Kind: kindEarly, Ranks: came.Early,
			Message: fmt.Sprintf("%s left the barrier before rank %d had entered it", words.Ranks(came.Early), *first.Late)})
	}
	for i, call := range calls {
		j := judge{laws: l, Values: call.Values(), call: call, after: came.Memories[i], outcome: o}
		if len(calls) > 1 || o.returned > 1 {
			j.which = fmt.Sprintf("in %v, ", call.Function)
		}
		for j.rank = range call.Memories {
			j.judgeRank()
		}
	}
}

// judge compares the memory of each rank in turn with what it should be.
type judge struct {
	Values
	*outcome
	laws  Laws
	call  Call
	after [][]byte
	// which names the call, if the case has several.
	which string
	rank  int
}

func (j *judge) add(kind spec.Kind, side Side, region, place int, what string) {
	buffer := j.call.Memories[j.rank].Buffers[side]
	name := side.String()
	if j.call.oneBuffer() && !j.call.Function.Takes.Ignored {
		name = "tensor"
	}
	if len(buffer.Regions) > 1 {
		name = fmt.Sprintf("%s %d", name, region)
	}
	message := fmt.Sprintf("%srank %d, %s[%d]: %s", j.which, j.rank, name, place, what)
	if j.call.Extreme && j.laws.lawOf(kind) == j.laws.Result {
		j.surprise = message
		return
	}
	j.findings.Add(spec.Finding{Law: j.laws.lawOf(kind), Kind: kind, Ranks: []model.Rank{model.Rank(j.rank)}, Message: message})
}

// judgeRank checks the results. Then it copies all that the call may change over the memory as it was before,
// so that any byte which still differs was written without leave.
func (j *judge) judgeRank() {
	m := j.call.Memories[j.rank]
	for side, buffer := range m.Buffers {
		for r := range buffer.Regions {
			region := &buffer.Regions[r]
			for _, block := range region.Blocks {
				j.judgeResult(Side(side), r, region, &block)
				if block.Spoilt {
					j.allow(region, &block, block.Count)
				} else {
					j.allow(region, &block, block.Want.Count)
				}
			}
		}
	}
	if !bytes.Equal(m.Bytes, j.after[j.rank]) {
		j.findChangedInputs()
		j.findOverrun()
	}
}

// allow accepts whatever the first count elements of a block now hold.
func (j *judge) allow(region *Region, block *Block, count int) {
	before, after := j.call.Memories[j.rank].Bytes, j.after[j.rank]
	width := j.Type.Width()
	if region.View.Dense() {
		start := (region.Start + block.Offset) * width
		copy(before[start:start+count*width], after[start:])
		return
	}
	for i := range count {
		start := region.place(block, i, 1) * width
		copy(before[start:start+width], after[start:])
	}
}

func (j *judge) judgeResult(side Side, r int, region *Region, block *Block) {
	want, lanes := block.Want, j.Type.Lanes
	if j.Recipe == WithNaN {
		j.judgeNaNs(side, r, region, block)
		return
	}
	for i := range want.Count * lanes {
		place := region.place(block, i, lanes)
		index := want.Index*lanes + i
		got := j.Type.load(j.after[j.rank], place)
		right := j.result(want.Begin, want.End, index)
		if got != right && !j.accepts(got, right, want.Begin, want.End, index) {
			kind, has := j.explain(got, right, want, index)
			if !block.IsInput && got == j.Type.load(j.call.Memories[j.rank].Bytes, place) {
				kind, has = kindUnwritten, "was never written"
			}
			should := j.expression(upTo(want.End)[want.Begin:], index)
			j.add(kind, side, r, block.Offset+i/lanes, has+"; it should be "+should)
			return
		}
	}
	if j.Rounds() && j.rank > 0 && j.call.Function.Row().Combines && j.call.Function.Row().SameForAll() {
		j.compareWithRankZero(side, r, region, block)
	}
}

// compareWithRankZero demands that floats which may round in any way do so alike on every rank.
func (j *judge) compareWithRankZero(side Side, r int, region *Region, block *Block) {
	theirs := &j.call.Memories[0].Buffers[side].Regions[r]
	lanes := j.Type.Lanes
	for i := range block.Want.Count * lanes {
		here := j.Type.load(j.after[j.rank], region.place(block, i, lanes))
		there := j.Type.load(j.after[0], theirs.place(block, i, lanes))
		if here != there {
			j.add(kindDiffers, side, r, i/lanes, fmt.Sprintf("has %s, but rank 0 has %s; all ranks must get the same",
				j.Type.text(here), j.Type.text(there)))
			return
		}
	}
}

// judgeNaNs looks at results that all have a NaN from the same rank, and so might be expected to be alike.
func (j *judge) judgeNaNs(side Side, r int, region *Region, block *Block) {
	at := func(i int) scalar { return j.Type.load(j.after[j.rank], region.place(block, i, 1)) }
	for i := range block.Want.Count {
		if math.IsNaN(at(i).float()) != math.IsNaN(at(0).float()) {
			j.add(kindWrong, side, r, i, fmt.Sprintf("has %s while element 0 has %s, although rank 0 gave NaN for both",
				j.Type.text(at(i)), j.Type.text(at(0))))
			return
		}
	}
}

// findChangedInputs reports the first change in each input block, and accepts the rest.
func (j *judge) findChangedInputs() {
	m, lanes := j.call.Memories[j.rank], j.Type.Lanes
	for side, buffer := range m.Buffers {
		for r, region := range buffer.Regions {
			for _, block := range region.Blocks {
				if !block.IsInput {
					continue
				}
				for i := range block.Count * lanes {
					place := region.place(&block, i, lanes)
					if now := j.Type.load(j.after[j.rank], place); now != j.Type.load(m.Bytes, place) {
						j.add(kindChanged, Side(side), r, block.Offset+i/lanes,
							fmt.Sprintf("was %s, and is now %s", j.name(j.rank, block.Index*lanes+i), j.identify(now)))
						break
					}
				}
				j.allow(&region, &block, block.Count)
			}
		}
	}
}

// findOverrun reports the first byte that is still different, by its distance in memory from the nearest region.
func (j *judge) findOverrun() {
	m, after := j.call.Memories[j.rank], j.after[j.rank]
	at := 0
	for at < len(after) && after[at] == m.Bytes[at] {
		at++
	}
	if at == len(after) {
		return
	}
	element := at / j.Type.Width()
	side, r := m.nearest(element)
	region := m.Buffers[side].Regions[r]
	var what string
	switch {
	case element < region.Start:
		what = "the guard before the buffer"
	case element >= region.End():
		what = "the guard after the buffer"
	case m.Buffers[side].Unused:
		what = "memory that the call does not use on this rank"
	case !region.View.Dense():
		what = fmt.Sprintf("a gap in the %s view (counting gaps as elements)", region.View)
	case j.call.Topology != nil && !j.call.Scattered:
		what = "the block of a neighbour that does not exist"
	default:
		what = "a gap between blocks"
	}
	j.add(kindOverrun, side, r, element-region.Start,
		fmt.Sprintf("%s was overwritten with %s", what, j.identify(j.Type.load(after, at/j.Type.Bytes))))
}

func (m Memory) nearest(element int) (side Side, region int) {
	least := math.MaxInt
	for s, buffer := range m.Buffers {
		for r, candidate := range buffer.Regions {
			if distance := max(candidate.Start-element, element-candidate.End()); distance < least {
				least = distance
				side, region = Side(s), r
			}
		}
	}
	return side, region
}
