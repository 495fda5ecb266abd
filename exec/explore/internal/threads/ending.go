package threads

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// End implements [search.System]. The data is judged only if every rank has finished. That misses
// nothing after a crash: the run in which the rank is merely late is searched too.
func (s *System) End() search.Ending {
	var ending search.Ending
	s.findWaits(&ending)
	ending.Complete = len(ending.Findings) == 0 && !slices.Contains(s.store.Items(s.crashed), 1)
	s.findLeftovers(&ending.Findings)
	if !ending.Complete {
		return ending
	}
	s.scratch.final = s.scratch.final[:0]
	for _, value := range s.machine.Memory {
		s.scratch.final = append(s.scratch.final, spec.Value(value))
	}
	ending.Findings = append(ending.Findings, s.judge.Final(s.scratch.final)...)
	if s.Operator == spec.Float {
		ending.Result = new(s.hashResults())
	}
	return ending
}

func (s *System) findLeftovers(findings *spec.Findings) {
	for _, stream := range s.streams {
		if len(s.store.Items(stream.queue)) == 0 || !s.hasFinished(stream.rank) || s.isDead(stream.rank) {
			continue
		}
		for _, message := range s.store.Items(stream.queue) {
			what := "a message that"
			if isDuplicated(message) {
				what = "a message that the network duplicates, and a copy of which"
			}
			s.blame(findings, s.senderOf(message), spec.ProgramLeftover, "leftover", "sends %s rank %d never receives",
				what, s.rankOf(stream.rank))
			if loan := s.senderOf(message); loan.Lend && s.store.At(s.spoilt, loan.number) == 1 {
				s.blame(findings, loan, spec.ProgramRace, "loan", "lends %s in a message that nobody receives, and it is "+
					"written afterwards", s.rangeName(loan.Src, loan.Len()))
			}
		}
	}
}

// results yields each output slot that the calls promise something for, with its value.
func (s *System) results(yield func(resultSlot, spec.Value) bool) {
	for c, parts := range s.machine.Parts {
		meaning := s.meanings[c]
		for member, part := range parts {
			for slot := range meaning.OutputLen(model.Index(member)) {
				at := resultSlot{rank: part.Rank, slot: program.Output.At(part.Output + slot)}
				promised := promises(meaning, meaning.Want(model.Index(member), slot))
				for ; promised && at.round < max(1, s.Program.Rounds()); at.round++ {
					if !yield(at, s.returned(at)) {
						return
					}
				}
			}
		}
	}
}

func promises(meaning *spec.Meaning, want spec.Want) bool {
	for range meaning.Contributions(want) {
		return true
	}
	return false
}

type resultSlot struct {
	rank  model.Index
	slot  program.Slot
	round int
}

// returned gives what a slot held when its rank returned.
func (s *System) returned(at resultSlot) spec.Value {
	cell, _ := s.machine.Cell(at.rank, at.slot)
	if s.Program.Rounds() > 0 {
		cell += program.Cell((at.round + 1) * s.machine.Cells)
	}
	return spec.Value(s.machine.Memory[cell])
}

func (s *System) hashResults() (hash search.Hash) {
	place := 0
	for _, value := range s.results {
		hash, place = hash.With(place, int(value)), place+1
	}
	return hash
}

// Differ says where the results of two systems first differ. Both must be the same program, at its end.
func (s *System) Differ(other *System) spec.Findings {
	for at, value := range s.results {
		theirs := other.returned(at)
		if s.terms.Fingerprint(value) == other.terms.Fingerprint(theirs) {
			continue
		}
		first, second := s.terms.Format(value), other.terms.Format(theirs)
		if first == second {
			second = "something else"
		}
		slot := programs.SlotName(s.Program, at.slot)
		if s.Program.Rounds() > 1 {
			slot += fmt.Sprint(" in round ", at.round)
		}
		return spec.Findings{{Law: spec.ExploreOneResult, Kind: "order", Ranks: []model.Rank{s.rankOf(at.rank)},
			Message: fmt.Sprintf("rank %d, %v: is %s in one run and %s in another", s.rankOf(at.rank), slot, first, second)}}
	}
	return nil
}

// Observe implements [search.System]. It leaves out the order of messages from different ranks.
func (s *System) Observe() search.Hash {
	var hash search.Hash
	place := 0
	note := func(value int) { hash, place = hash.With(place, value), place+1 }
	for cell, value := range slices.Concat(s.store.Items(s.memory), s.store.Items(s.payloads)) {
		if !s.ScratchVaries || cell >= s.machine.Cells || !s.isScratch(program.Cell(cell)) {
			note(int(s.terms.Fingerprint(spec.Value(value))))
		}
	}
	lists := []search.List{s.next, s.stalled, s.crashed}
	for _, stream := range s.streams {
		lists = append(lists, stream.queue)
	}
	for _, list := range lists {
		note(len(s.store.Items(list)))
		for _, item := range s.store.Items(list) {
			note(item)
		}
	}
	return hash
}
