package threads

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/programs"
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
	if st.readsNow() && !st.Lend {
		s.watchRead(&findings, st, st.SrcRank(st.id.Rank), st.Src)
	}
	if st.Kind == program.Combine || st.Kind == program.LoadCombine {
		s.watchRead(&findings, st, st.id.Rank, st.Dst)
	}
	if message != noMessage {
		s.watchMatch(&findings, st, message)
	}
	switch {
	case s.OneRun: // the data checker has ruled races out
	case s.oneSided:
		s.watchOrder(&findings, st, message)
	default:
		s.watchThreads(&findings, st, message)
		s.watchLoans(&findings, st, message)
	}
	return findings
}

func (s *System) watchRead(findings *spec.Findings, st *step, rank model.Index, slot program.Slot) {
	cells := s.spanAt(rank, slot, st.Len())
	if at := slices.Index(s.machine.Memory[cells.begin:cells.end], int(spec.Undefined)); at >= 0 {
		chunk := programs.SlotName(s.Program, slot.Buffer.At(max(0, int(slot.Offset))+at))
		if rank != st.id.Rank {
			chunk = fmt.Sprintf("rank %d's %s", s.rankOf(rank), chunk)
		}
		s.blame(findings, st, spec.DataDefined, "undefined", "reads %s, which holds no defined value", chunk)
	}
}

func (s *System) watchMatch(findings *spec.Findings, st *step, message int) {
	sender := s.senderOf(message)
	if sender.Lend {
		s.watchRead(findings, sender, sender.id.Rank, sender.Src)
	}
	if s.isRepeat(message) {
		s.blame(findings, st, spec.ExploreAtMostOnce, "twice", "takes the message of %s a second time",
			s.Program.Where(sender.id))
	}
	if sender.Call != st.Call {
		s.blame(findings, st, spec.ProgramMatching, "crossed", "is part of call %d, but takes what %s sent for call %d",
			st.Call, s.Program.Where(sender.id), sender.Call)
	}
	if s.roundOf(sender) != s.roundOf(st) {
		s.blame(findings, st, spec.ProgramMatching, "crossed", "takes the message of %s", s.Program.Where(sender.id))
	}
	if sender.Len() != st.Len() {
		s.blame(findings, st, spec.ProgramSizes, "size", "expects a message of size %d, but %s sent one of size %d",
			st.Len(), s.Program.Where(sender.id), sender.Len())
	}
}

func (s *System) roundOf(st *step) int {
	_, round, _ := s.Program.Origin(st.id)
	return round
}

func (s *System) watchDelivery(findings *spec.Findings, st *step, chunks []int) {
	if !s.DeliverOnce || st.Kind != program.Receive || st.Dst.Buffer != program.Output || len(chunks) == 0 {
		return
	}
	if held := s.machine.Get(st.id.Rank, st.Dst); held == chunks[0] && held != int(spec.Undefined) {
		s.blame(findings, st, spec.ExploreAtMostOnce, "again", "receives %s, which the rank already has", s.format(chunks))
	}
}

// watchThreads looks for a step that touches the same chunk, and could run either before or after this one.
func (s *System) watchThreads(findings *spec.Findings, st *step, taking int) {
	if !s.hasSiblings(st.thread) {
		return
	}
	reads, writes := s.unlentAccesses(st)
	racesWith := func(uses []use) bool {
		for _, u := range uses {
			if u.thread == st.thread || s.at(u.thread) > u.last || !s.canMove(u.thread) {
				continue
			}
			other := s.present(u.thread)
			r, w := s.unlentAccesses(other)
			if (w.overlaps(reads) || w.overlaps(writes) || r.overlaps(writes)) && !s.shutsOut(st, taking, other) {
				s.blame(findings, st, spec.ProgramRace, "threads", "and %s can run at the same time, "+
					"and one writes a chunk that the other uses", s.Program.Where(other.id))
				return true
			}
		}
		return false
	}
	for cell := reads.begin; cell < reads.end; cell++ {
		if racesWith(s.writers[cell]) {
			return
		}
	}
	for cell := writes.begin; cell < writes.end; cell++ {
		if racesWith(s.writers[cell]) || racesWith(s.readers[cell]) {
			return
		}
	}
}

// unlentAccesses leaves out a lent buffer, which is read only when its message is received.
func (s *System) unlentAccesses(st *step) (reads, writes span) {
	if st.Lend && s.Buffer != 0 {
		return span{}, span{}
	}
	return s.accesses(st)
}

// shutsOut reports whether a step takes the only message, or the last room, that another could use.
func (s *System) shutsOut(st *step, taking int, other *step) bool {
	if st.out != nil && other.out != nil && st.out.connection == other.out.connection && s.Buffer > 0 &&
		s.store.At(s.inFlight, st.out.connection.index) == s.Buffer-1 &&
		(taking == noMessage || s.senderOf(taking).out.connection != st.out.connection) {
		return true
	}
	if other.in == nil {
		return false
	}
	messages := other.in.arrivals
	if other.from != nil {
		messages = other.from.queue
	}
	return slices.Equal(s.store.Items(messages), []int{taking})
}

// watchLoans looks for a write to a chunk on loan whose message could be received first. A write that the receive
// follows is no race, unless the receive never comes.
func (s *System) watchLoans(findings *spec.Findings, st *step, taking int) {
	if taking != noMessage && s.senderOf(taking).Lend {
		s.store.Set(s.spoilt, s.senderOf(taking).number, 0)
	}
	if len(s.loans[st.id.Rank]) == 0 {
		return
	}
	_, writes := s.accesses(st)
	for _, number := range s.loans[st.id.Rank] {
		loan := &s.steps[number]
		message, flying := s.flying(loan)
		if !flying || message == taking || !s.spanOf(loan, loan.Src).overlaps(writes) {
			continue
		}
		s.store.Set(s.spoilt, number, 1)
		switch {
		case !s.canBeTaken(message, st, taking):
		case st.Kind == program.Enter || st.Kind == program.Return:
			s.blame(findings, loan, spec.ProgramRace, "return", "lends %s, and the rank returns before it is received",
				s.rangeName(loan.Src, loan.Len()))
		default:
			s.blame(findings, st, spec.ProgramRace, "loan", "writes %s before the message that %s lent from it is received",
				s.rangeName(st.Dst, st.Len()), s.Program.Where(loan.id))
		}
	}
}

// canBeTaken reports whether another thread could receive a message, either before or after a step.
func (s *System) canBeTaken(message int, st *step, taking int) bool {
	for t := range s.threadsOf(s.senderOf(message).To) {
		if t == st.thread || !s.canMove(t) || s.present(t).in == nil || s.shutsOut(st, taking, s.present(t)) {
			continue
		}
		if slices.Contains(s.offers(s.present(t)), message) {
			return true
		}
	}
	return false
}

// watchReturn looks for a loan of the caller's buffers that outlasts the call.
func (s *System) watchReturn(findings *spec.Findings, rank model.Index) {
	if len(s.loans[rank]) == 0 || s.Buffer == 0 || s.Program.Rounds() > 0 || !s.hasFinished(rank) {
		return
	}
	for _, number := range s.loans[rank] {
		loan := &s.steps[number]
		if _, flying := s.flying(loan); flying && loan.Src.Buffer != program.Scratch && loan.Len() > 0 {
			s.blame(findings, loan, spec.ProgramRace, "return", "lends %s, and the rank returns before it is received",
				s.rangeName(loan.Src, loan.Len()))
		}
	}
}
