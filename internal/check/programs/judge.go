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
}

type judged struct {
	call  int
	want  spec.Want
	value spec.Value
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
// memory of a [program.Machine] in which every thread has finished.
func (j *Judge) Final(memory []spec.Value) (findings spec.Findings) {
	for call := range j.meanings {
		j.checkOutputs(&findings, memory, call)
	}
	for r, process := range j.program.Ranks {
		rank := model.Index(r)
		for slot := 0; slot < j.layout.Len(rank, program.Input) && !process.InPlace && !j.stopped(); slot++ {
			cell, _ := j.layout.Cell(rank, program.Input.At(slot))
			if memory[cell] != j.terms.Input(model.Element{Rank: process.Rank, Slot: slot}) {
				check.Add(&findings, j.finding(spec.DataInputKept, "overwritten", rank), func(f *spec.Finding) string {
					return fmt.Sprintf("rank %d, input %d: ends as %s%s", process.Rank, slot, j.flat(memory[cell]), j.writtenBy(f, cell))
				})
			}
		}
	}
	return findings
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
	if sharesResult(meaning.Op) {
		agreed = make([]outputSlot, meaning.OutputLen(0))
	}
	for member, part := range j.layout.Parts[call] {
		for slot := range meaning.OutputLen(model.Index(member)) {
			if j.stopped() {
				return
			}
			out := outputSlot{rank: part.Rank, slot: program.Output.At(part.Output + slot)}
			cell, _ := j.layout.Cell(out.rank, out.slot)
			out.judged = judged{call, meaning.Want(model.Index(member), slot), memory[cell]}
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
			case j.terms.Operator() == spec.Float && len(j.wanted(out.judged)) > 0:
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
		part := j.layout.Parts[of.call][member]
		j.want = append(j.want, j.terms.Input(model.Element{Rank: j.program.Ranks[part.Rank].Rank, Slot: part.Input + slot}))
	}
	return j.want
}

// verdict returns what is wrong with a value, or "".
func (j *Judge) verdict(of judged) spec.Kind {
	if of.want.End-of.want.Begin == 1 && j.terms.Size(of.value) == 1 {
		return j.classify(of) // quicker than remembering
	}
	kind, ok := j.verdicts[of]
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
