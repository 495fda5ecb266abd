package programs

import (
	"cmp"
	"fmt"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// A Race is two accesses to a chunk that nothing orders. The checker and the explorer each find them in their own
// way, and tell them in the same words.
type Race struct {
	Rank model.Index
	Slot program.Slot
	// First is the access that the program seems to want first, as far as that can be told.
	First, Second Access
	// Begun is true if a chain leads from First's step to Second, and Relaxed if one leads from its very effect.
	Begun, Relaxed bool
}

// An Access is a step's read or write of a chunk.
type Access struct {
	Step program.StepID
	// Late is true if it is made at some time after the step.
	Late   bool
	Writes bool
}

// Finding tells the two accesses, and the order that is missing.
func (r Race) Finding(p *program.Program) spec.Finding {
	if p.Step(r.Second.Step).Kind == program.Enter && !r.Begun || p.Step(r.First.Step).Kind == program.Return {
		r.First, r.Second = r.Second, r.First
	}
	owner := p.Ranks[r.Rank].Rank
	f := spec.Finding{Law: spec.ProgramRace, Kind: "race", Ranks: []model.Rank{owner}}
	for _, access := range []Access{r.First, r.Second} {
		f.Places = append(f.Places, placeOf(p, access.Step))
		if rank := p.Ranks[access.Step.Rank].Rank; rank != owner && rank != f.Ranks[len(f.Ranks)-1] {
			f.Ranks = append(f.Ranks, rank)
		}
	}
	if p.Step(r.Second.Step).Kind == program.Return {
		f.Kind = "returns-early"
	}
	both := fmt.Sprintf("%s and %s, in either order", r.First.describe(p), r.Second.describe(p))
	if kind := p.Step(r.First.Step).Kind; r.First.Late && r.First.Writes {
		both = fmt.Sprintf("the %v of %s may land after %s", kind, p.Where(r.First.Step), r.Second.describe(p))
	} else if r.First.Late {
		both = fmt.Sprintf("the %v of %s may read it after %s", kind, p.Where(r.First.Step), r.Second.describe(p))
	}
	f.Message = fmt.Sprintf("rank %d, %v: %s: %s", owner, SlotName(p, r.Slot), both, r.missingOrder(p))
	if lacking := r.lackingInFile(p); lacking != "" {
		f.Message += "; " + lacking
	}
	return f
}

// lackingInFile returns what the file that a program was translated from lacks beside one of the accesses, or "".
func (r Race) lackingInFile(p *program.Program) string {
	if p.Naming == nil {
		return ""
	}
	first, _, _ := p.Origin(r.First.Step)
	second, _, _ := p.Origin(r.Second.Step)
	return cmp.Or(p.Naming.Unordered(second), p.Naming.Unordered(first))
}

func (a Access) describe(p *program.Program) string {
	who := p.Where(a.Step)
	switch kind := p.Step(a.Step).Kind; {
	case kind == program.Enter:
		return who + " takes it from the caller"
	case kind == program.Return:
		return who + " hands it to the caller"
	case kind.OneSided() && p.Naming == nil: // whose names say what a step is
		who = fmt.Sprintf("the %v of %s", kind, who)
	}
	if a.Writes {
		return who + " writes it"
	}
	return who + " reads it"
}

func (r Race) missingOrder(p *program.Program) string {
	first, second := p.Step(r.First.Step), p.Step(r.Second.Step)
	firstRank, secondRank := p.Ranks[r.First.Step.Rank].Rank, p.Ranks[r.Second.Step.Rank].Rank
	switch {
	case first.Kind == program.Enter:
		return fmt.Sprintf("nothing tells rank %d that rank %d has entered", secondRank, firstRank)
	case r.Relaxed:
		return r.relaxedLink(p)
	case r.First.Late && r.Begun:
		return r.missingFence(p)
	case second.Kind == program.Return:
		return fmt.Sprintf("nothing tells rank %d that rank %d is done with it", secondRank, firstRank)
	}
	if wait, found := nearest(p, r.Second.Step, -1, func(s *program.Step) bool { return s.Kind == program.Wait }); found {
		return fmt.Sprintf("the wait of %s can end without a signal that follows the other access", p.Where(wait))
	}
	if p.Naming != nil { // whose waits may be in other threads than its accesses
		return "no signal that follows one is awaited before the other"
	}
	return "no signal and wait come between them"
}

func (r Race) relaxedLink(p *program.Program) string {
	relaxed := func(s *program.Step) bool { return s.Flag() != nil && s.Flag().Relaxed }
	link, found := nearest(p, r.First.Step, 1, relaxed)
	if !found {
		link, found = nearest(p, r.Second.Step, -1, relaxed)
	}
	if !found {
		return "every chain between them has a relaxed link"
	}
	return fmt.Sprintf("every chain between them has a relaxed link, such as the %v of %s", p.Step(link).Kind, p.Where(link))
}

func (r Race) missingFence(p *program.Program) string {
	late := p.Step(r.First.Step)
	if late.Kind == program.Get {
		return "no flush comes between them, and a fence does nothing for a get"
	}
	signal, found := nearest(p, r.First.Step, 1, func(s *program.Step) bool {
		return s.Flag() != nil && s.Kind != program.Wait && s.To == late.To
	})
	switch {
	case r.First.Step.Rank == r.Second.Step.Rank && r.Second.Late && p.Step(r.Second.Step).To == late.To && r.First.Writes:
		return "no fence or flush comes between them"
	case r.First.Step.Rank == r.Second.Step.Rank || r.Second.Step.Rank != late.To || !found:
		return "no flush comes between them"
	case p.Step(signal).Kind != program.Signal:
		return fmt.Sprintf("the flag of %s covers only its own copy, and has no fence before it", p.Where(signal))
	}
	return fmt.Sprintf("the signal of %s has no fence before it", p.Where(signal))
}

// nearest looks along a step's thread, forwards or backwards, for a certain step.
func nearest(p *program.Program, from program.StepID, direction int32, such func(*program.Step) bool) (program.StepID, bool) {
	length := int32(len(p.Ranks[from.Rank].Threads[from.Thread]))
	for from.Step += direction; from.Step >= 0 && from.Step < length; from.Step += direction {
		if such(p.Step(from)) {
			return from, true
		}
	}
	return from, false
}
