package linearizability

import (
	"fmt"
	"strings"

	"github.com/anishathalye/porcupine"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/model"
)

// A page shows this many operations on each side of a fault, so that both halves of it fit one screen.
const operationsDrawn = 2

// inert swaps the characters of markup for look-alikes. Porcupine's page shows an operation's metadata as HTML.
var inert = strings.NewReplacer("<", "‹", ">", "›", "&", "＆")

// page returns porcupine's visualisation of the operations around a fault.
func (c *checker) page(h history, f fault) string {
	from := h.advance(beginning(), max(f.at-operationsDrawn, 0))
	to := min(f.at+operationsDrawn+1, len(h.ops))
	if h.ops[to-1].role == closing && f.at < to-1 { // it is no rank's doing, and matters only if it is the fault
		to--
	}
	spec, ops := h.window(from, to)
	// Each rank has a row, and a rank's operations that overlap have one each.
	type row struct {
		rank model.Rank
		end  int64
	}
	var rows []row
	for i := range ops {
		op, rank := ops[i].Input.(*ticketed), model.Rank(-1)
		if op.event != ledger.None {
			rank = c.At(op.event).Rank
		}
		for ; ops[i].ClientId < len(rows); ops[i].ClientId++ {
			if r := rows[ops[i].ClientId]; r.rank == rank && r.end < op.begin {
				break
			}
		}
		if ops[i].ClientId == len(rows) {
			rows = append(rows, row{rank: rank})
		}
		rows[ops[i].ClientId].end = ops[i].Return
		ops[i].Metadata = op.event
	}
	spec.DescribeOperation = func(input, _ any) string {
		if event := input.(*ticketed).event; event != ledger.None {
			return fmt.Sprintf("rank %d: %v", c.At(event).Rank, c.At(event).Action)
		}
		return "the trace ends"
	}
	spec.DescribeOperationMetadata = func(metadata any) string {
		if event := metadata.(ledger.Ref); event != ledger.None {
			return inert.Replace(c.Tell(event) + ledger.Times(c.At(event).Span))
		}
		return "At the end, nothing may be outstanding in " + h.name
	}
	spec.DescribeState = func(state any) string {
		return fmt.Sprintf("%d given, %d taken", state.(turn).given, state.(turn).taken)
	}
	_, info := porcupine.CheckOperationsVerbose(spec, ops, 0)
	var page strings.Builder
	_ = porcupine.Visualize(spec, info, &page) // a Builder does not fail
	return page.String()
}
