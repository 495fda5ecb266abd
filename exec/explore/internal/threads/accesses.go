package threads

import "github.com/tilecheck/tilecheck/model/program"

// span is the cells from begin up to end.
type span struct{ begin, end program.Cell }

func (a span) overlaps(b span) bool { return max(a.begin, b.begin) < min(a.end, b.end) }

// accesses returns the cells that a step reads through Src, and those that it writes.
func (s *System) accesses(st *step) (reads, writes span) {
	if st.Kind.Reads() {
		reads = s.spanOf(st, st.Src)
	}
	if st.Kind.Writes() {
		writes = s.spanOf(st, st.Dst)
	}
	return reads, writes
}

// spanOf leaves out what is out of bounds.
func (s *System) spanOf(st *step, slot program.Slot) span {
	begin, end := max(0, int(slot.Offset)), min(int(slot.Offset)+st.Len(), s.machine.Len(st.id.Rank, slot.Buffer))
	if begin >= end {
		return span{}
	}
	first, _ := s.machine.Cell(st.id.Rank, slot.Buffer.At(begin))
	return span{first, first + program.Cell(end-begin)}
}

func (s *System) noteAccesses(st *step) {
	if !s.hasSiblings(st.thread) {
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
