package mscclppfile

import (
	"fmt"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// naming is the [program.Naming] of a plan.
type naming struct {
	geometry
	// threads holds, by rank, the block of each thread.
	threads [][]string
	// unjoined holds the data steps that no nop parts from a wait before them or a signal after them.
	unjoined map[program.StepID]gap
}

// gap is two operations of one block with no nop between them.
type gap struct{ earlier, later string }

func (n *naming) Thread(rank model.Index, thread int) string {
	if thread >= len(n.threads[rank]) {
		return "kernel" // of a rank with no thread blocks
	}
	return n.threads[rank][thread]
}

func (n *naming) Slot(slot program.Slot) string {
	piece := int(slot.Offset)
	switch {
	case slot.Buffer != program.Scratch:
	case piece < n.private:
		return "registers"
	case piece < n.scratchStart(0):
		return "second scratch " + n.chunk(piece-n.private)
	default:
		piece -= n.scratchStart(0)
	}
	return fmt.Sprintf("%v %s", slot.Buffer, n.chunk(piece))
}

// chunk writes "3", or "3 part 1/2" for the first half of chunk 3.
func (g geometry) chunk(piece int) string {
	if g.pieces == 1 {
		return fmt.Sprint(piece)
	}
	return fmt.Sprintf("%d part %d/%d", piece/g.pieces, piece%g.pieces+1, g.pieces)
}

func (n *naming) Input(element model.Element) string {
	return fmt.Sprintf("r%d[%s]", element.Rank, n.chunk(element.Slot))
}

func (n *naming) Unordered(id program.StepID) string {
	missing, found := n.unjoined[id]
	if !found {
		return ""
	}
	return fmt.Sprintf("rank %d has no nop between %s and %s", id.Rank, missing.earlier, missing.later)
}
