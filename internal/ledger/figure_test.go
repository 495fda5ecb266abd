package ledger_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/model"
)

// rowsOf writes each row of a diagram as its rank, with ">PEER" for an arrow and "!" for a fault.
func rowsOf(events string, fault ledger.Ref) string {
	var rows []string
	for _, moment := range ledger.New(tracetest.Of(model.Broadcast, 3, 1, events)).Sequence(fault) {
		row := fmt.Sprint(moment.Rank)
		if moment.To != nil {
			row += fmt.Sprint(">", *moment.To)
		}
		if moment.Fault {
			row += "!"
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, " ")
}

func TestADiagramPutsCausesFirst(t *testing.T) {
	for _, c := range []struct{ why, events, want string }{
		{"a send is above its receive", "1 receive 0 =5; 0 send 1 =5", "0>1 1!"},
		{"a receive is drawn where it ends", "1 receive 0 =5 @1..9; 0 send 1 =5 @3..4; 2 start @6..20", "0>1 2 1!"},
		{"so is a finish", "1 finish =5 @1..9; 0 start =5 @3..20", "0 1!"},
		{"a cycle keeps the order of the file", "1 receive 0; 1 send 0; 0 receive 1; 0 send 1", "1! 1>0 0 0>1"},
	} {
		if got := rowsOf(c.events, 0); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestALongTraceIsDrawnOnlyAroundItsFault(t *testing.T) {
	for events, want := range map[int]string{
		40: strings.Repeat("0>1 ", 20) + "0>1!" + strings.Repeat(" 0>1", 19),
		41: strings.Repeat("0>1 ", 4) + "0>1!" + strings.Repeat(" 0>1", 4),
	} {
		if got := rowsOf(strings.Repeat("0 send 1;", events), 20); got != want {
			t.Errorf("%d events: got %q, want %q", events, got, want)
		}
	}
}
