package linearizability

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tilecheck/tilecheck/internal/collective"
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

// round models one call of any collective but a cast. A start contributes and a finish with a result observes,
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
	scan := collective.Of(c.Op).Prefix
	if scan {
		c.orderScan(calls, ops)
	}
	all := tally{given: c.LiveCount(), taken: c.Results()}
	if c.Closed {
		ops = append(ops, closeOperation)
	} else {
		all.given = len(calls.Inputs) // the others may be in the part that is missing
	}
	return history{
		law: spec.LinearRound, name: fmt.Sprint("round ", calls.Round), ops: ops,
		outstanding: "at the close, a contribution or a result is outstanding",
		allows: func(state tally, op operation) bool {
			ready := scan || state.given == all.given
			return op.role == giving || op.role == taking && ready || state == all && op.role == closing
		},
	}
}

// orderScan puts each observation just after the last contribution that it needs. A contribution is then
// left without an end and an observation without a begin, so that all this order demands is that no
// observation ends before a contribution that it needs begins.
func (c *checker) orderScan(calls *ledger.Calls, ops []operation) {
	place := make(map[ledger.Ref]int, len(ops))
	for i, start := range calls.Inputs {
		place[start] = i + 1
	}
	for i := range ops {
		op := &ops[i]
		if op.role == giving {
			op.end = math.MaxInt64
			continue
		}
		op.begin = math.MinInt64
		if begin, end := c.Sources(calls, c.At(op.event).Rank); begin == 0 {
			place[op.event] = end
		}
	}
	slices.SortStableFunc(ops, func(a, b operation) int { return cmp.Compare(place[a.event], place[b.event]) })
}

// isWrong reports whether a finish is a second one, or has a result that is not the promised one.
func (c *checker) isWrong(finish ledger.Ref) bool {
	flaw, flawed := c.Flaws[finish]
	return c.Repeat[finish] || flawed && !flaw.Unsure
}
