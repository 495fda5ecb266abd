package linearizability

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// checkLogs checks the log of each member that has events, and of the first that has none.
func (c *checker) checkLogs() {
	casts := map[model.Round]ledger.Ref{}
	for _, calls := range c.Calls {
		for _, start := range calls.Inputs {
			casts[calls.Round] = start
		}
	}
	for _, log := range c.Logs {
		c.judge(c.log(log, casts))
	}
	if rank, count := c.Silent(); count > 0 {
		c.judge(c.log(&ledger.Log{Rank: rank}, casts))
	}
}

// log models what one member is delivered of a broadcast or a scatter. The root's start of a round
// fills that round's slot, and the member's finish must empty the slots in order. The root does not
// wait, so only the slots that the member asks for bear on it.
func (c *checker) log(log *ledger.Log, casts map[model.Round]ledger.Ref) history {
	var ops []operation
	for _, ref := range log.Events {
		e := c.At(ref)
		if e.Action != model.Finish {
			continue
		}
		cast, known := casts[e.Round]
		delivery := c.operation(taking, ref)
		delivery.slot, delivery.wrong = int(e.Round), c.isWrong(ref) || !known && c.Closed
		if known {
			// A cast has no predecessor here, so it is free to take effect as soon as it begins.
			op := c.operation(giving, cast)
			op.end = closeOperation.end
			ops = append(ops, op)
		}
		ops = append(ops, delivery)
	}
	if c.Closed {
		ops = append(ops, closeOperation)
	}
	return history{
		law: spec.LinearLog, name: fmt.Sprintf("rank %d's log", log.Rank), ops: ops,
		outstanding: "at the close, a cast has not been delivered",
		allows: func(state tally, op operation) bool {
			return op.role == giving || op.role == taking && op.slot == state.taken ||
				op.role == closing && model.Round(state.taken) == c.Rounds
		},
	}
}
