package programs

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// InBounds checks [spec.ProgramBounds], which needs no run.
func InBounds(p *program.Program, layout *program.Layout) (findings spec.Findings) {
	blame := func(id program.StepID, kind spec.Kind, what string) {
		finding := spec.Finding{Law: spec.ProgramBounds, Kind: kind, Ranks: []model.Rank{p.Ranks[id.Rank].Rank}}
		check.Add(&findings, finding, func(f *spec.Finding) string {
			f.Places = []spec.Place{placeOf(p, id)}
			return p.Where(id) + " " + what
		})
	}
	checkRange := func(id program.StepID, verb string, owner model.Index, first program.Slot, count int) {
		length := layout.Len(owner, first.Buffer)
		if count == 0 || first.Offset >= 0 && int(first.Offset)+count <= length {
			return
		}
		if first.Offset >= 0 {
			first = first.Buffer.At(max(length, int(first.Offset)))
		}
		chunk, whose := SlotName(p, first), "this"
		if owner != id.Rank {
			chunk, whose = fmt.Sprintf("rank %d's %v", p.Ranks[owner].Rank, chunk), "that"
		}
		if length == 0 && first.Buffer != program.Scratch {
			blame(id, "no-buffer", fmt.Sprintf("%s %v, but the collective gives %s rank no %v", verb, chunk, whose, first.Buffer))
		} else if p.Naming != nil { // whose chunks need not be the program's
			blame(id, "out-of-bounds", fmt.Sprintf("%s %v, which is past the end of the buffer", verb, chunk))
		} else {
			blame(id, "out-of-bounds", fmt.Sprintf("%s %v, but the buffer has %s", verb, chunk, words.Count(length, "chunk")))
		}
	}
	for id, step := range p.Steps {
		if step.Count < 0 && (step.Kind.Reads() || step.Kind.Writes()) {
			blame(id, "negative-count", fmt.Sprintf("has a count of %d", step.Count))
		}
		if step.Kind.Reads() {
			checkRange(id, "reads", step.SrcRank(id.Rank), step.Src, step.Len())
		}
		if step.Kind.Writes() {
			checkRange(id, "writes", step.DstRank(id.Rank), step.Dst, step.Len())
		}
	}
	return findings
}
