package linearizability

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// checkRounds checks each round that has events, and the first that should have but has none.
func (c *checker) checkRounds() {
	silent := model.Round(0)
	for _, calls := range c.Calls {
		c.judge(c.round(calls))
		if calls.Round == silent {
			silent++
		}
	}
	if silent < c.Rounds {
		c.judge(c.round(&ledger.Calls{Round: silent}))
	}
}

// round models one reduction or gather. A start contributes and a finish with a result observes,
// which is legal once all have contributed, if the result is right and the rank has not observed yet.
// Contributions commute, and so do observations, so each may be taken in the order in which they began.
func (c *checker) round(calls *ledger.Calls) history {
	ops := make([]operation, 0, len(calls.Starts)+len(calls.Finishes)+1)
	for _, start := range calls.Starts {
		op := c.operation(giving, start)
		op.wrong = c.Repeat[start]
		ops = append(ops, op)
	}
	for _, finish := range calls.Finishes {
		if c.GetsResult(c.At(finish).Rank) {
			op := c.operation(taking, finish)
			op.wrong = c.isWrong(finish)
			ops = append(ops, op)
		}
	}
	slices.SortFunc(ops, func(a, b operation) int {
		return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(a.begin, b.begin), cmp.Compare(a.event, b.event))
	})
	all := tally{given: c.LiveCount(), taken: c.LiveCount()}
	if c.Op.Inward() {
		all.taken = 1
	}
	if c.Closed {
		ops = append(ops, closeOperation)
	} else {
		all.given = len(calls.Inputs) // the others may be in the part that is missing
	}
	return history{
		law: spec.LinearRound, name: fmt.Sprint("round ", calls.Round), ops: ops,
		outstanding: "at the close, a contribution or a result is outstanding",
		allows: func(state tally, op operation) bool {
			return op.role == giving || op.role == taking && state.given == all.given || state == all && op.role == closing
		},
	}
}

// isWrong reports whether a finish is a second one, or has a result that is not the promised one.
func (c *checker) isWrong(finish ledger.Ref) bool {
	flaw, flawed := c.Flaws[finish]
	return c.Repeat[finish] || flawed && !flaw.Unsure
}
