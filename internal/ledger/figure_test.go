package ledger_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// rowsOf writes each row of a diagram as its rank, with ">PEER" for an arrow, "x" if it is lost and "!" for a fault.
func rowsOf(events string, fault ledger.Ref) string {
	var rows []string
	faults := []ledger.Ref{fault}
	for _, moment := range ledger.New(tracetest.Of(model.Broadcast, 3, 1, events)).Figure(faults, faults).Sequence {
		row := fmt.Sprint(moment.Rank)
		if moment.To != nil {
			row += fmt.Sprint(">", *moment.To)
		}
		if moment.Kind == spec.MomentLost {
			row += "x"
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
		{"a changed message is one message", "1 receive 0 =6; 0 start; 0 send 1 =5", "0 0>1 1!"},
		{"a lost one does not arrive", "0 send 1 =5; 0 send 1 =6; 1 receive 0 =6", "0>1x! 0>1 1"},
		{"nor does one to an outsider, unless that logs it", "0 send 7; 0 send 8; 8 receive 0", "0>7x! 0>8 8"},
		{"a cycle keeps the order of the file", "1 receive 0; 1 send 0; 0 receive 1; 0 send 1", "1! 1>0 0 0>1"},
	} {
		if got := rowsOf(c.events, 0); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestALongTraceIsDrawnOnlyAroundItsFault(t *testing.T) {
	for events, want := range map[int]string{
		40: strings.Repeat("0>1x ", 20) + "0>1x!" + strings.Repeat(" 0>1x", 19),
		41: strings.Repeat("0>1x ", 4) + "0>1x!" + strings.Repeat(" 0>1x", 4),
	} {
		if got := rowsOf(strings.Repeat("0 send 1;", events), 20); got != want {
			t.Errorf("%d events: got %q, want %q", events, got, want)
		}
	}
}
