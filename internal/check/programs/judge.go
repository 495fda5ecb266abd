package programs

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// Judge holds the final states of one program to the meaning of its calls. It is not safe for concurrent use.
type Judge struct {
	program  *program.Program
	layout   *program.Layout
	terms    *spec.Terms
	meanings []*spec.Meaning
	// verdicts remembers what is wrong, if anything, with each combination that was judged.
	verdicts map[judged]spec.Kind
	// run, if there is one, knows which step did what.
	run       *checker
	want, got []spec.Value
	// round is the one that is being judged, and its memory begins at base.
	round int
	base  program.Cell
	prefixes
}

type judged struct {
	call, round int
	want        spec.Want
	value       spec.Value
}

// outputSlot is one slot of a final state.
type outputSlot struct {
	judged
	rank model.Index
	slot program.Slot
}

// NewJudge makes a judge for memories with this layout, whose values are interned in terms.
func NewJudge(p *program.Program, layout *program.Layout, terms *spec.Terms) (*Judge, error) {
	j := &Judge{program: p, layout: layout, terms: terms, verdicts: map[judged]spec.Kind{}}
	for _, call := range p.Calls {
		meaning, err := spec.NewMeaning(call)
		if err != nil {
			return nil, err
		}
		j.meanings = append(j.meanings, meaning)
	}
	return j, nil
}

// Final checks [spec.DataResult], [spec.DataOrder], [spec.DataAgreement] and [spec.DataInputKept] on the
// memory of a [program.Machine] in which every thread has finished. Of a repeated program it judges
// what each rank returned in each round.
func (j *Judge) Final(memory []spec.Value) (findings spec.Findings) {
	if j.program.Rounds() == 0 {
		j.checkRound(&findings, memory)
	}
	for j.round = range j.program.Rounds() {
		j.base = program.Cell((j.round + 1) * j.layout.Cells)
		j.checkRound(&findings, memory[j.base:])
	}
	return findings
}

func (j *Judge) checkRound(findings *spec.Findings, memory []spec.Value) {
	for call := range j.meanings {
		j.checkOutputs(findings, memory, call)
	}
	for r, process := range j.program.Ranks {
		rank := model.Index(r)
		for slot := 0; slot < j.layout.Len(rank, program.Input) && !process.InPlace && !j.stopped(); slot++ {
			cell, _ := j.layout.Cell(rank, program.Input.At(slot))
			if memory[cell] != j.terms.Input(model.Element{Rank: process.Rank, Slot: slot, Round: j.round}) {
				check.Add(findings, j.finding(spec.DataInputKept, "overwritten", rank), func(f *spec.Finding) string {
					return fmt.Sprintf("%s: ends as %s%s", j.slotName(outputSlot{rank: rank, slot: program.Input.At(slot)}), j.flat(memory[cell]), j.writtenBy(f, cell))
				})
			}
		}
	}
}

func (j *Judge) stopped() bool { return j.run != nil && j.run.stopped() }

func (j *Judge) finding(law spec.Law, kind spec.Kind, ranks ...model.Index) spec.Finding {
	finding := spec.Finding{Law: law, Kind: kind}
	for _, rank := range ranks {
		finding.Ranks = append(finding.Ranks, j.program.Ranks[rank].Rank)
	}
	return finding
}

func (j *Judge) checkOutputs(findings *spec.Findings, memory []spec.Value, call int) {
	meaning := j.meanings[call]
	// Where all get the same combination, agreed holds the first right value of each slot.
	var agreed []outputSlot
	if sharesResult(meaning.Op) && meaning.Members.Len() > 1 {
		agreed = make([]outputSlot, meaning.OutputLen(0))
	}
	for member, part := range j.layout.Parts[call] {
		for slot := range meaning.OutputLen(model.Index(member)) {
			if j.stopped() {
				return
			}
			out := outputSlot{rank: part.Rank, slot: program.Output.At(part.Output + slot)}
			cell, _ := j.layout.Cell(out.rank, out.slot)
			out.judged = judged{call, j.round, meaning.Want(model.Index(member), slot), memory[cell]}
			if agreed != nil && out.value != spec.Undefined && agreed[slot].value == out.value {
				continue
			}
			switch kind := j.verdict(out.judged); {
			case kind == "out-of-order":
				findings.AddFunc(j.finding(spec.DataOrder, kind, out.rank), func() string { return j.explainOrder(out) })
			case kind != "":
				check.Add(findings, j.finding(spec.DataResult, kind, out.rank),
					func(f *spec.Finding) string { return j.explainValue(f, out, cell) })
			case agreed == nil:
			case agreed[slot].value == spec.Undefined:
				agreed[slot] = out
			case j.terms.Operator() == spec.Float && j.wantsAny(out.judged):
				findings.AddFunc(j.finding(spec.DataAgreement, "disagree", agreed[slot].rank, out.rank),
					func() string { return j.explainDisagreement(agreed[slot], out) })
			}
		}
	}
}

// wanted returns the operands that a slot must hold, which are valid until the next call.
func (j *Judge) wanted(of judged) []spec.Value {
	j.want = j.want[:0]
	for member, slot := range j.meanings[of.call].Contributions(of.want) {
		j.want = append(j.want, j.input(of, member, slot))
	}
	return j.want
}

func (j *Judge) wantsAny(of judged) bool {
	for range j.meanings[of.call].Contributions(of.want) {
		return true
	}
	return false
}

// input returns a chunk of a member's input, in the call and the round of a slot.
func (j *Judge) input(of judged, member model.Index, slot int) spec.Value {
	part := j.layout.Parts[of.call][member]
	return j.terms.Input(model.Element{Rank: j.program.Ranks[part.Rank].Rank, Slot: part.Input + slot, Round: of.round})
}

// verdict returns what is wrong with a value, or "".
func (j *Judge) verdict(of judged) spec.Kind {
	if of.want.End-of.want.Begin == 1 && j.terms.Size(of.value) == 1 {
		return j.classify(of) // quicker than remembering
	}
	kind, ok := j.verdicts[of]
	if !ok && j.isLongPrefix(of) {
		return j.classifyPrefix(of)
	}
	if !ok {
		kind = j.classify(of)
		j.verdicts[of] = kind
	}
	return kind
}

func (j *Judge) classify(of judged) spec.Kind {
	want := j.wanted(of)
	if len(want) == 0 {
		return ""
	}
	if of.value == spec.Undefined {
		return "undefined"
	}
	if j.terms.Size(of.value) == len(want) {
		j.got = j.terms.Leaves(j.got[:0], of.value, len(want))
		if slices.Equal(j.got, want) {
			return ""
		}
		slices.Sort(j.got)
		slices.Sort(want)
		if slices.Equal(j.got, want) && j.terms.Operator() == spec.Ordered {
			return "out-of-order"
		} else if slices.Equal(j.got, want) {
			return ""
		}
	}
	switch d := j.compare(of); {
	case len(d.padding) > 0:
		return "padding"
	case len(d.doubled) > 0:
		return "doubled"
	case len(d.foreign) > 0:
		return "misplaced"
	}
	return "missing"
}
