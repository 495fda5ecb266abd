// Package delivery holds a log of casts to the laws of delivery. A log may be judged after any event: what is
// wrong whatever comes next is a violation, and what may yet come is "cannot tell".
//
// Each law has a file. A plain checker in the tests, written from the laws' statements, must agree with it.
package delivery

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/spec"
)

// Checks is every check of a cast log.
var Checks = check.Set[*castlog.Log]{{
	Laws: func(log *castlog.Log) []spec.Law { return Laws(log.Header) },
	Run: func(ctx context.Context, log *castlog.Log, found *check.Found) error {
		newChecker(ctx, log, found).run()
		return nil
	},
}}

// Laws lists the laws that are decided for a log with a header.
func Laws(header castlog.Header) []spec.Law {
	laws := []spec.Law{
		spec.DeliveryComplete, spec.DeliveryAddressed, spec.DeliveryAtMostOnce, spec.DeliveryEveryone,
		spec.DeliveryOrder, spec.DeliveryReplies, spec.DeliveryCausal,
	}
	if header.SharedClock {
		laws = append(laws, spec.LinearLog)
	}
	return laws
}

// Judge runs [Checks]. It does not change the log.
func Judge(ctx context.Context, log *castlog.Log) check.Outcome {
	outcome, _ := Checks.Run(ctx, log) // any log can be judged
	return outcome
}

type checker struct {
	*index
	ctx   context.Context
	found *check.Found
	// losses has the casts that some survivor misses, each with the other laws that fail for that reason.
	losses map[castlog.CastID][]spec.Law
	// position is each event's place in an order that keeps causes first. Events on or after a cycle are last.
	position []int32
	drawn    map[spec.Law][]account
}

func newChecker(ctx context.Context, log *castlog.Log, found *check.Found) *checker {
	return &checker{
		index: newIndex(log), ctx: ctx, found: found,
		losses: map[castlog.CastID][]spec.Law{}, drawn: map[spec.Law][]account{},
	}
}

func (c *checker) run() {
	c.checkCausal()
	c.checkDeliveries()
	c.findLosses()
	c.checkOrder()
	c.checkReplies()
	c.reportLosses()
	if c.SharedClock {
		c.checkClock()
	}
	// These come last, so that a law that is violated in passing is said to follow from the violation.
	c.checkComplete()
	if c.ctx.Err() != nil {
		c.doubtAll("interrupted", fmt.Sprintf("%v before the whole log was judged", context.Cause(c.ctx)))
	}
}

// An account explains a finding.
type account struct {
	message  string
	culprits []castlog.Process
	// faults are the events that are wrong, and causes those that lead to them.
	faults, causes []castlog.Ref
	// history, if set, makes porcupine's page.
	history func() string
}

// report records a finding. Explain is called only for the few that are shown.
func (c *checker) report(finding spec.Finding, explain func() account) {
	var told *account
	c.found.Findings.AddFunc(finding, func() string {
		told = new(explain())
		return told.message
	})
	if told == nil {
		return
	}
	shown := &c.found.Findings[len(c.found.Findings)-1]
	shown.Places = c.places(slices.Concat(told.faults, told.causes))
	for _, p := range told.culprits {
		if c.IsMember(p) && !slices.Contains(shown.Ranks, c.Rank(p)) {
			shown.Ranks = append(shown.Ranks, c.Rank(p))
		}
	}
	if !finding.Unsure {
		c.drawn[finding.Law] = append(c.drawn[finding.Law], *told)
		c.found.Draw(finding.Law, func() *spec.Figure { return c.figure(c.drawn[finding.Law]) })
	}
}

// blame is the account of one event that is wrong.
func (c *checker) blame(fault castlog.Ref, message string, causes ...castlog.Ref) account {
	return account{
		message: message, culprits: []castlog.Process{c.Events[fault].Process},
		faults: []castlog.Ref{fault}, causes: causes,
	}
}
