package programs

import (
	"fmt"
	"math"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func statesWidth(p *program.Program) bool { return p.ChunkBytes > 0 && p.MessageBits > 0 }

// checkWidths holds each step that moves data between ranks to the width of a message's length.
func checkWidths(p *program.Program) (findings spec.Findings) {
	if !statesWidth(p) {
		return nil
	}
	most := int64(math.MaxInt64) >> max(0, 64-p.MessageBits)
	for id, step := range p.Steps {
		if _, round, _ := p.Origin(id); round > 0 || !step.Kind.HasTo() && !step.Kind.HasFrom() || int64(step.Len()) <= most/p.ChunkBytes {
			continue
		}
		finding := spec.Finding{Law: spec.CallWidth, Kind: "message", Ranks: []model.Rank{p.Ranks[id.Rank].Rank}}
		check.Add(&findings, finding, func(f *spec.Finding) string {
			f.Places = []spec.Place{placeOf(p, id)}
			return fmt.Sprintf("%s moves %s of %s, but a signed %d-bit length holds at most %s", p.Where(id),
				words.Count(step.Len(), "chunk"), words.Count(p.ChunkBytes, "byte"), p.MessageBits, words.Number(most))
		})
	}
	return findings
}
