package mscclppfile

import "github.com/tilecheck/tilecheck/model/program"

// A packet carries the launch's number beside its data. So each piece of scratch has a flag, which the copy that fills
// it sets to that number, and which a reader awaits. The flag is plain, not relaxed: a plan that is in place overwrites
// an input as soon as a reply computed from it arrives.

// transfer returns the steps that copy src to one rank's dst: one for plain data, and one a piece for packets.
func (b *block) transfer(src, dst operand) []program.Step {
	if !dst.packets {
		return []program.Step{b.move(src, dst)}
	}
	steps := make([]program.Step, dst.count)
	for i := range steps {
		steps[i] = b.move(src.piece(i), dst.piece(i))
		steps[i].Detail.Flag = b.t.packetFlag(dst.piece(i), program.Set)
	}
	return steps
}

// await waits until every piece of an operand holds this launch's packets.
func (b *block) await(o operand) {
	for i := range o.count {
		detail := &program.Detail{Name: b.detail.Name, Flag: b.t.packetFlag(o.piece(i), program.Equals)}
		b.add(b.data, program.Step{Kind: program.Wait, Detail: detail})
	}
}

func (t *translation) packetFlag(piece operand, op program.FlagOp) program.Flag {
	names, known := t.packetFlags[piece.first]
	if !known {
		for _, slot := range t.slots(piece) {
			names = append(names, "packets in "+t.naming.Slot(slot))
		}
		t.packetFlags[piece.first] = names
	}
	return program.Flag{Name: names[0], Names: names, Op: op, Value: 1, PerRound: 1}
}
