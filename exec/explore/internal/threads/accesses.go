package threads

import (
	"sort"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// span is the cells from begin up to end.
type span struct{ begin, end program.Cell }

func (a span) overlaps(b span) bool { return max(a.begin, b.begin) < min(a.end, b.end) }

// accesses returns the cells that a step reads through Src, and those that it writes. A step that takes effect
// later leaves both to its effect, but for the read of a blocking put.
func (s *System) accesses(st *step) (reads, writes span) {
	if st.Kind == program.Enter || st.Kind == program.Return {
		return span{}, s.callersCells(st.id.Rank)
	}
	if st.readsNow() {
		reads = s.spanAt(st.SrcRank(st.id.Rank), st.Src, st.Len())
	}
	if st.Kind.Writes() && st.effect == nil {
		writes = s.spanAt(st.DstRank(st.id.Rank), st.Dst, st.Len())
	}
	return reads, writes
}

func (st *step) readsNow() bool { return st.Kind.Reads() && (st.effect != nil) == st.isBlocking() }

// spanOf is spanAt for a range of the step's own rank.
func (s *System) spanOf(st *step, slot program.Slot) span {
	return s.spanAt(st.id.Rank, slot, st.Len())
}

// spanAt leaves out what is out of bounds.
func (s *System) spanAt(rank model.Index, slot program.Slot, count int) span {
	begin, end := max(0, int(slot.Offset)), min(int(slot.Offset)+count, s.machine.Len(rank, slot.Buffer))
	if begin >= end {
		return span{}
	}
	first, _ := s.machine.Cell(rank, slot.Buffer.At(begin))
	return span{first, first + program.Cell(end-begin)}
}

// ownerOf returns the rank that has a cell.
func (s *System) ownerOf(cell program.Cell) model.Index {
	return model.Index(sort.Search(len(s.Program.Ranks), func(rank int) bool {
		return s.callersCells(model.Index(rank)).begin > cell
	}) - 1)
}

// callersCells returns a rank's input and output. Its scratch follows them.
func (s *System) callersCells(rank model.Index) span {
	in, _ := s.machine.Cell(rank, program.Input.At(0))
	out, _ := s.machine.Cell(rank, program.Output.At(0))
	scratch, _ := s.machine.Cell(rank, program.Scratch.At(0))
	return span{min(in, out), scratch}
}

func (s *System) isScratch(cell program.Cell) bool {
	return cell >= s.callersCells(s.ownerOf(cell)).end
}

// slotOf names a cell. In place, a chunk of both input and output is named as output.
func (s *System) slotOf(cell program.Cell) (rank model.Index, slot program.Slot) {
	rank = s.ownerOf(cell)
	for _, buffer := range []program.Buffer{program.Output, program.Input, program.Scratch} {
		first, _ := s.machine.Cell(rank, buffer.At(0))
		slot = buffer.At(int(cell - first))
		if _, inside := s.machine.Cell(rank, slot); inside {
			break
		}
	}
	return rank, slot
}

// sharesMemory reports whether another thread may touch what a thread does, other than through a loan.
func (s *System) sharesMemory(t threadID) bool { return s.oneSided || s.hasSiblings(t) }

func (s *System) noteAccesses(st *step) {
	if !s.sharesMemory(st.thread) {
		return
	}
	reads, writes := s.accesses(st)
	for cell := reads.begin; cell < reads.end; cell++ {
		s.readers[cell] = noteUse(s.readers[cell], st)
	}
	for cell := writes.begin; cell < writes.end; cell++ {
		s.writers[cell] = noteUse(s.writers[cell], st)
	}
}
