package program

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Cell numbers a chunk of memory among those of all ranks. Slots that alias have one cell.
type Cell int32

// Layout places every rank's buffers in one row of cells.
type Layout struct {
	// Cells is the length of the row.
	Cells int
	// Parts says, for each call and each of its members, where the member's data is.
	Parts   [][]Part
	buffers [][3]extent
}

// Part is where one member of one call has its input and output.
type Part struct {
	// Rank is a position in [Program.Ranks].
	Rank          model.Index
	Input, Output int
}

type extent struct{ start, length int }

// Len returns the number of chunks in a rank's buffer.
func (l *Layout) Len(rank model.Index, buffer Buffer) int { return l.buffers[rank][buffer].length }

// Cell returns the cell of a slot, or false if it is out of bounds. Scratch beyond the last chunk that
// a step touches has no cell, and must not be asked for.
func (l *Layout) Cell(rank model.Index, slot Slot) (Cell, bool) {
	buffer := l.buffers[rank][slot.Buffer]
	return Cell(buffer.start + int(slot.Offset)), slot.Offset >= 0 && int(slot.Offset) < buffer.length
}

var errTooManyChunks = fmt.Errorf("the buffers hold more than the limit of %s chunks; "+
	"a chunk can stand for any number of elements", words.Limit(MaxChunks))

// Layout validates the program and places its buffers.
func (p *Program) Layout() (*Layout, error) {
	if p.once != nil {
		return p.layout, nil
	}
	if len(p.Calls) == 0 {
		return nil, errors.New("the program has no call")
	}
	if len(p.Ranks) > MaxRanks {
		return nil, fmt.Errorf("%d ranks are past the limit of %s for a program", len(p.Ranks), words.Limit(MaxRanks))
	}
	l := &Layout{buffers: make([][3]extent, len(p.Ranks))}
	if err := l.measure(p); err != nil {
		return nil, err
	}
	if err := p.validateSteps(); err != nil {
		return nil, err
	}
	scratchUsed := make([]int, len(p.Ranks))
	if slices.ContainsFunc(p.Ranks, func(process Process) bool { return process.Scratch > 0 }) {
		scratchUsed = p.ScratchUsed()
	}
	for r, used := range scratchUsed {
		if err := l.place(&p.Ranks[r], &l.buffers[r], used); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// measure finds the lengths of inputs and outputs from the calls.
func (l *Layout) measure(p *Program) error {
	// Most ranks are at their own number, and need no entry.
	elsewhere := map[model.Rank]model.Index{}
	position := func(rank model.Rank) (model.Index, bool) {
		if rank >= 0 && int(rank) < len(p.Ranks) && p.Ranks[rank].Rank == rank {
			return model.Index(rank), true
		}
		r, ok := elsewhere[rank]
		return r, ok
	}
	for r := range p.Ranks {
		rank := p.Ranks[r].Rank
		if other, known := position(rank); known && int(other) != r {
			return fmt.Errorf("rank %d is in the program twice", rank)
		} else if !known {
			elsewhere[rank] = model.Index(r)
		}
	}
	total := 0
	for _, call := range p.Calls {
		if err := call.Validate(); err != nil {
			return err
		}
		parts := make([]Part, 0, min(call.Members.Len(), len(p.Ranks)))
		for member := range model.Index(call.Members.Len()) {
			r, ok := position(call.Members.RankAt(member))
			if !ok {
				return fmt.Errorf("rank %d is a member of a call but is not in the program", call.Members.RankAt(member))
			}
			buffers, in, out := &l.buffers[r], call.InputLen(member), call.OutputLen(member)
			parts = append(parts, Part{r, buffers[Input].length, buffers[Output].length})
			buffers[Input].length += in
			buffers[Output].length += out
			total += max(1, in+out)
			if total > MaxChunks {
				return errTooManyChunks
			}
		}
		l.Parts = append(l.Parts, parts)
	}
	return nil
}

func (l *Layout) place(process *Process, buffers *[3]extent, scratchUsed int) error {
	in, out, scratch := &buffers[Input], &buffers[Output], &buffers[Scratch]
	shift := out.length
	if process.InPlace {
		shift = process.Shift
	}
	if shift < -in.length || shift > out.length {
		return fmt.Errorf("rank %d: in place at %d, its input and output do not overlap", process.Rank, shift)
	}
	if process.Scratch < 0 {
		return fmt.Errorf("rank %d has %d chunks of scratch", process.Rank, process.Scratch)
	}
	out.start = l.Cells + max(0, -shift)
	in.start = out.start + shift
	*scratch = extent{max(in.start+in.length, out.start+out.length), process.Scratch}
	l.Cells = scratch.start + min(process.Scratch, scratchUsed)
	if l.Cells > MaxChunks {
		return errTooManyChunks
	}
	return nil
}

// ScratchUsed returns the least scratch that holds every chunk of it that the rank's own steps touch.
func (p *Process) ScratchUsed() int {
	const own = Any // no peer of a step that moves data
	used := 0
	p.eachScratchUse(own, func(rank model.Index, end int) {
		if rank == own {
			used = max(used, end)
		}
	})
	return used
}

// ScratchUsed returns, for each rank, the least scratch that holds every chunk that it or its peers touch.
func (p *Program) ScratchUsed() []int {
	used := make([]int, len(p.Ranks))
	for r := range p.Ranks {
		p.Ranks[r].eachScratchUse(model.Index(r), func(rank model.Index, end int) {
			if rank >= 0 && int(rank) < len(used) {
				used[rank] = max(used[rank], end)
			}
		})
	}
	return used
}

// eachScratchUse visits the end of each range of scratch that a step touches in any round, and whose it is.
func (p *Process) eachScratchUse(own model.Index, visit func(rank model.Index, end int)) {
	for _, thread := range p.Threads {
		for s := range thread {
			step := &thread[s]
			note := func(touched bool, rank model.Index, slots ...Slot) {
				for _, slot := range slots {
					if touched && slot.Buffer == Scratch {
						visit(rank, int(slot.Offset)+step.Len())
					}
				}
			}
			if step.Src.Buffer == Scratch || step.Dst.Buffer == Scratch {
				note(step.Kind.Reads(), step.SrcRank(own), step.Src)
				note(step.Kind.Writes(), step.DstRank(own), step.Dst)
			}
			if step.Detail != nil && len(step.Detail.Srcs)+len(step.Detail.Dsts) > 0 {
				note(step.Kind.Reads(), step.SrcRank(own), step.Detail.Srcs...)
				note(step.Kind.Writes(), step.DstRank(own), step.Detail.Dsts...)
			}
		}
	}
}
