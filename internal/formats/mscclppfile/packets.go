package mscclppfile

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/model/program"
)

// A packet carries the launch's number beside its data. So each span of scratch has a flag, which the copy that fills
// it sets to that number, and which a reader awaits. The flag is plain, not relaxed: a plan that is in place overwrites
// an input as soon as a reply computed from it arrives.
//
// A span lies between two neighbouring ends of the ranges of packets that operations name. Claim: a flag for each span
// gives the verdict that a flag for each piece would. Why: every operation fills or awaits all of a span or none of it,
// in one thread with nothing between, so its pieces' flags would all change alike. TestSpansAgreeWithPieces guards it.

// findSpans notes, for each rank, where ranges of packets begin and end in its scratch. It passes over what is
// wrong with the plan, which the translation will come to.
func (t *translation) findSpans() {
	for _, r := range t.ranks {
		for i := range r.ThreadBlocks {
			wires, err := r.wireBlock(&r.ThreadBlocks[i], i)
			if err != nil {
				continue
			}
			b := block{blockWiring: wires, t: t, rank: r, turn: outsidePipeline}
			for j := range r.ThreadBlocks[i].Ops {
				b.op = &r.ThreadBlocks[i].Ops[j]
				b.noteSpanEnds()
			}
		}
	}
	for _, r := range t.ranks {
		slices.Sort(r.spanEnds)
		r.spanEnds = slices.Compact(r.spanEnds)
	}
}

func (b *block) noteSpanEnds() {
	_, src, dst, _ := b.resolve()
	for _, o := range slices.Concat(src, dst) {
		for i := 0; i < len(o.ranks) && o.packets; i++ {
			owner := b.t.ranks[o.ranks[i]]
			owner.spanEnds = append(owner.spanEnds, o.first, o.first+o.count)
		}
	}
}

// spanEnds returns where the spans of one rank's range of packets begin, and then where the last one ends.
func (t *translation) spanEnds(o operand) []int {
	ends := t.ranks[o.owner()].spanEnds
	first, _ := slices.BinarySearch(ends, o.first)
	last, _ := slices.BinarySearch(ends, o.first+o.count)
	return ends[first : last+1]
}

// spans cuts one rank's range of packets into its spans.
func (t *translation) spans(o operand) iter.Seq[operand] {
	return func(yield func(operand) bool) {
		ends := t.spanEnds(o)
		for i := range len(ends) - 1 {
			if !yield(o.part(ends[i]-o.first, ends[i+1]-ends[i])) {
				return
			}
		}
	}
}

// transfer yields the steps that copy src to one rank's dst: one for plain data, and one a span for packets.
func (b *block) transfer(name string, src, dst operand) iter.Seq[program.Step] {
	return func(yield func(program.Step) bool) {
		if !dst.packets {
			yield(b.move(name, src, dst))
			return
		}
		for span := range b.t.spans(dst) {
			if !yield(b.move(name, src.part(span.first-dst.first, span.count), span)) {
				return
			}
		}
	}
}

// await waits until all of an operand holds this launch's packets.
func (b *block) await(o operand) {
	for span := range b.t.spans(o) {
		detail := b.t.detailOf(detailKey{name: b.detail.Name, dst: b.t.start(span), op: program.Equals})
		b.add(b.data, program.Step{Kind: program.Wait, Detail: detail})
	}
}

// detailKey is all that decides the detail of a step that moves data or awaits packets. Most ranks do much the
// same, and a large plan is checked faster if their steps share their details.
type detailKey struct {
	name     string
	src, dst program.Slot
	// op is what the step does with the flag of the packets at dst, if anything.
	op program.FlagOp
}

func (t *translation) detailOf(key detailKey) *program.Detail {
	if known := t.details[key]; known != nil {
		return known
	}
	detail := &program.Detail{Name: key.name}
	if key.op != program.Equals {
		detail.Srcs = t.inTurn(key.src)
		detail.Dsts = t.inTurn(key.dst)
	}
	if key.op != program.NoFlag {
		names := t.packetFlag(key.dst)
		detail.Flag = program.Flag{Name: names[0], Names: names, Op: key.op, Value: 1, PerRound: 1}
	}
	t.details[key] = detail
	return detail
}

// packetFlag returns the names that launches take in turn for the flag of a span.
func (t *translation) packetFlag(span program.Slot) []string {
	names, known := t.packetFlags[span]
	if !known {
		for _, slot := range t.inTurn(span) {
			names = append(names, "packets in "+t.naming.Slot(slot))
		}
		t.packetFlags[span] = names
	}
	return names
}
