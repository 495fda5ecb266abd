package mscclppfile

import (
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

// spans cuts one rank's range of packets into its spans.
func (t *translation) spans(o operand) (spans []operand) {
	ends := t.ranks[o.owner()].spanEnds
	for i, _ := slices.BinarySearch(ends, o.first); ends[i] < o.first+o.count; i++ {
		spans = append(spans, o.part(ends[i]-o.first, ends[i+1]-ends[i]))
	}
	return spans
}

// transfer returns the steps that copy src to one rank's dst: one for plain data, and one a span for packets.
func (b *block) transfer(src, dst operand) (steps []program.Step) {
	if !dst.packets {
		return []program.Step{b.move(src, dst)}
	}
	for _, span := range b.t.spans(dst) {
		step := b.move(src.part(span.first-dst.first, span.count), span)
		step.Detail.Flag = b.t.packetFlag(span, program.Set)
		steps = append(steps, step)
	}
	return steps
}

// await waits until all of an operand holds this launch's packets.
func (b *block) await(o operand) {
	for _, span := range b.t.spans(o) {
		detail := &program.Detail{Name: b.detail.Name, Flag: b.t.packetFlag(span, program.Equals)}
		b.add(b.data, program.Step{Kind: program.Wait, Detail: detail})
	}
}

func (t *translation) packetFlag(span operand, op program.FlagOp) program.Flag {
	names, known := t.packetFlags[span.first]
	if !known {
		for _, slot := range t.slots(span) {
			names = append(names, "packets in "+t.naming.Slot(slot))
		}
		t.packetFlags[span.first] = names
	}
	return program.Flag{Name: names[0], Names: names, Op: op, Value: 1, PerRound: 1}
}
