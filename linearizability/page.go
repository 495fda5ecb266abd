package linearizability

import (
	"fmt"
	"strings"

	"github.com/anishathalye/porcupine"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/model"
)

// A page shows this many operations on each side of a fault.
const operationsDrawn = 12

// inert swaps the characters of markup for look-alikes. Porcupine's page shows a description as
// text in one place and as HTML in another, so escaping would be wrong in one of them.
var inert = strings.NewReplacer("<", "‹", ">", "›", "&", "＆")

// page returns porcupine's visualisation of the operations around a fault.
func (c *checker) page(h history, f fault) string {
	from := h.advance(beginning(), max(f.at-operationsDrawn, 0))
	spec, ops := h.window(from, min(f.at+operationsDrawn+1, len(h.ops)))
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
	}
	spec.DescribeOperation = func(input, _ any) string {
		if event := input.(*ticketed).event; event != ledger.None {
			return inert.Replace(c.Tell(event) + ledger.Times(c.At(event).Span))
		}
		return "close " + h.name
	}
	spec.DescribeState = func(state any) string {
		return fmt.Sprintf("%d given, %d taken", state.(turn).given, state.(turn).taken)
	}
	_, info := porcupine.CheckOperationsVerbose(spec, ops, 0)
	var page strings.Builder
	_ = porcupine.Visualize(spec, info, &page) // a Builder does not fail
	return page.String()
}
