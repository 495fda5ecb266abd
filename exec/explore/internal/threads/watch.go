package threads

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func (s *System) blame(findings *spec.Findings, st *step, law spec.Law, kind spec.Kind, format string, args ...any) {
	findings.Add(spec.Finding{Law: law, Kind: kind, Ranks: []model.Rank{s.rankOf(st.id.Rank)},
		Message: s.Program.Where(st.id) + " " + fmt.Sprintf(format, args...)})
}

// watch returns the laws that a step breaks by running now, with the message that it takes.
func (s *System) watch(st *step, message int) (findings spec.Findings) {
	if st.Kind.Reads() && !st.Lend {
		s.watchRead(&findings, st, st.Src)
	}
	if st.Kind == program.Combine {
		s.watchRead(&findings, st, st.Dst)
	}
	if message != noMessage {
		s.watchMatch(&findings, st, message)
	}
	s.watchRaces(&findings, st, message)
	return findings
}

func (s *System) watchRead(findings *spec.Findings, st *step, slot program.Slot) {
	cells := s.spanOf(st, slot)
	if at := slices.Index(s.machine.Memory[cells.begin:cells.end], int(spec.Undefined)); at >= 0 {
		s.blame(findings, st, spec.DataDefined, "undefined", "reads %v, which holds no defined value",
			slot.Buffer.At(max(0, int(slot.Offset))+at))
	}
}

func (s *System) watchMatch(findings *spec.Findings, st *step, message int) {
	sender := s.senderOf(message)
	if sender.Lend {
		s.watchRead(findings, sender, sender.Src)
	}
	if s.isRepeat(message) {
		s.blame(findings, st, spec.ExploreAtMostOnce, "twice", "takes the message of %s a second time",
			s.Program.Where(sender.id))
	}
	if sender.Call != st.Call {
		s.blame(findings, st, spec.ProgramMatching, "crossed", "is part of call %d, but takes what %s sent for call %d",
			st.Call, s.Program.Where(sender.id), sender.Call)
	}
	if sender.Len() != st.Len() {
		s.blame(findings, st, spec.ProgramSizes, "size", "expects a message of size %d, but %s sent one of size %d",
			st.Len(), s.Program.Where(sender.id), sender.Len())
	}
}

func (s *System) watchDelivery(findings *spec.Findings, st *step, chunks []int) {
	if !s.DeliverOnce || st.Kind != program.Receive || st.Dst.Buffer != program.Output || len(chunks) == 0 {
		return
	}
	if held := s.machine.Get(st.id.Rank, st.Dst); held == chunks[0] && held != int(spec.Undefined) {
		s.blame(findings, st, spec.ExploreAtMostOnce, "again", "receives %s, which the rank already has", s.format(chunks))
	}
}

// watchRaces looks for a step that could run in this one's place and touches the same chunk, and for
// a write to a chunk that is on loan.
func (s *System) watchRaces(findings *spec.Findings, st *step, taking int) {
	if !s.hasSiblings(st.thread) && len(s.loans[st.id.Rank]) == 0 {
		return
	}
	reads, writes := s.accesses(st)
	for t := range s.threadsOf(st.id.Rank) {
		if t == st.thread || !s.canMove(t) {
			continue
		}
		other := s.present(t)
		if r, w := s.accesses(other); w.overlaps(reads) || w.overlaps(writes) || r.overlaps(writes) {
			s.blame(findings, st, spec.ProgramRace, "threads", "and %s can run at the same time, "+
				"and one writes a chunk that the other uses", s.Program.Where(other.id))
		}
	}
	for _, number := range s.loans[st.id.Rank] {
		loan := &s.steps[number]
		if message, flying := s.flying(loan); flying && message != taking && s.spanOf(loan, loan.Src).overlaps(writes) {
			s.blame(findings, st, spec.ProgramRace, "loan", "writes %s before the message that %s lent from it is received",
				rangeName(st.Dst, st.Len()), s.Program.Where(loan.id))
		}
	}
}

// watchReturn looks for a loan of the caller's buffers that outlasts the call.
func (s *System) watchReturn(findings *spec.Findings, rank model.Index) {
	if len(s.loans[rank]) == 0 || s.Buffer == 0 || !s.hasFinished(rank) {
		return
	}
	for _, number := range s.loans[rank] {
		loan := &s.steps[number]
		if _, flying := s.flying(loan); flying && loan.Src.Buffer != program.Scratch && loan.Len() > 0 {
			s.blame(findings, loan, spec.ProgramRace, "return", "lends %s, and the rank returns before it is received",
				rangeName(loan.Src, loan.Len()))
		}
	}
}
