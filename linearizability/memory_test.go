package linearizability

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/anishathalye/porcupine"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/model"
)

// searchWithin searches the one link of some messages, and returns what is left of the budget.
func searchWithin(budget int, messages ...string) (porcupine.CheckResult, int) {
	c := checker{Ledger: ledger.New(tracetest.Of(model.Broadcast, 2, 1, strings.Join(messages, ";"))), budget: budget}
	transfers, _ := c.transfers(c.Links[0])
	result := c.search(transfers)
	return result, c.budget
}

func TestASearchMaySpendItsWholeBudgetAndNoMore(t *testing.T) {
	inTurn := []string{
		"0 send 1 @1..1; 1 receive 0 @2..2", "0 send 1 @3..3; 1 receive 0 @4..4",
		"0 send 1 @5..5; 1 receive 0 @6..6", "0 send 1 @7..7; 1 receive 0 @8..8",
	}
	for want, c := range map[porcupine.CheckResult]struct {
		messages []string
		cost     int
	}{
		// Eight steps, with a bit for each of eight operations; four of them find a send in the queue.
		porcupine.Ok:      {inTurn, 8*(stepCost+1) + 4*8},
		porcupine.Illegal: {[]string{"0 send 1 @2..2; 1 receive 0 @1..1"}, stepCost},
	} {
		if got, left := searchWithin(c.cost, c.messages...); got != want || left != 0 {
			t.Errorf("got %s with %d left, want %s with none", got, left, want)
		}
		if got, _ := searchWithin(c.cost-1, c.messages...); got != porcupine.Unknown {
			t.Errorf("a byte short of %s, got %s", want, got)
		}
	}
}

func TestAWindowsMemoryDoesNotGrowWithItsPlaceInTheHistory(t *testing.T) {
	h := history{ops: make([]operation, 20*windowSize)}
	needed := uint64((windowSize + 1) * (unsafe.Sizeof(ticketed{}) + unsafe.Sizeof(porcupine.Operation{})))
	for _, ticket := range []int{0, 19 * windowSize} {
		from, least := h.advance(beginning(), ticket), uint64(math.MaxUint64)
		for range 5 { // the runtime may allocate too
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			h.window(from, ticket+windowSize)
			runtime.ReadMemStats(&after)
			least = min(least, after.TotalAlloc-before.TotalAlloc)
		}
		if least > needed*5/4 {
			t.Errorf("the window at %d takes %d bytes to hold %d", ticket, least, needed)
		}
	}
}
