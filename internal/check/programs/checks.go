// Package programs is the data checker. It runs a program once on provenance values, and that run decides the
// laws of programs and of data for all inputs and all timings, unless timing decides which send a receive matches
// or which signals end a wait. Even then, a fault of that run is a violation.
//
// The scheduler (scheduler.go) decides whose turn it is and records the run. The checker (checker.go) does each
// step's work on data, and then asks the happens-before order of the run (order.go) about races and rivals.
// A one-sided program has an order of its own (one_sided_order.go).
package programs

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/calls"
	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// Assumptions is what a program may rely on. The zero value is a [spec.Float] operator and
// connections without a bound.
type Assumptions struct {
	Operator spec.Operator
	// Buffer, if set, is how many messages a connection holds. With 0 a send is a rendezvous.
	Buffer *int
}

// Subject is a program and what it may rely on.
type Subject struct {
	*program.Program
	Assumptions
}

// Checks is every check of a program. A program with arguments but no calls and no steps has only its
// arguments checked. The error says why a program cannot be run at all.
var Checks = check.Set[Subject]{
	{Laws: argumentLaws, Run: checkArguments},
	{Laws: stepLaws, Run: checkSteps},
}

// Laws returns the laws that [Checks] decides for p.
func Laws(p *program.Program, operator spec.Operator) []spec.Law {
	return Checks.Laws(Subject{p, Assumptions{Operator: operator}})
}

// ProgramReport is what one run of a program shows.
type ProgramReport struct {
	Findings spec.Findings
	// LeastBuffer is the fewest messages that a connection must hold for the program to finish.
	// It is nil if no number is enough, or if timing decides.
	LeastBuffer *int
	// Waits is the heart of a deadlock.
	Waits []spec.Wait

	deadlock spec.Figure
}

// Check runs [Checks]. Once ctx is done it cannot tell.
func Check(ctx context.Context, p *program.Program, assume Assumptions) (check.Outcome, error) {
	if len(p.Calls) == 0 && (len(argumentsOf(p)) == 0 || hasThreads(p)) {
		return check.Outcome{}, p.Validate() // which refuses a program without a call
	}
	return Checks.Run(ctx, Subject{p, assume})
}

// Run is [Check] for a caller that wants findings and not results.
func Run(ctx context.Context, p *program.Program, assume Assumptions) (ProgramReport, error) {
	outcome, err := Check(ctx, p, assume)
	report := ProgramReport{Findings: outcome.Findings, LeastBuffer: outcome.LeastBuffer}
	if deadlock := outcome.Figure(spec.ProgramDeadlock); deadlock != nil {
		report.Waits = slices.DeleteFunc(deadlock.Waits, func(w spec.Wait) bool { return w.Bystander })
	}
	return report, err
}

// IsOneSided reports whether a program has a one-sided step.
func IsOneSided(p *program.Program) bool {
	for _, step := range p.Steps {
		if step.Kind.OneSided() {
			return true
		}
	}
	return false
}

// WithEntries gives a one-sided program the steps by which its ranks enter and return, unless it has them.
func WithEntries(p *program.Program) (*program.Program, error) {
	if p.Rounds() > 0 || !IsOneSided(p) {
		return p, nil
	}
	return p.Repeat(1)
}

func hasThreads(p *program.Program) bool {
	return slices.ContainsFunc(p.Ranks, func(rank program.Process) bool { return len(rank.Threads) > 0 })
}

func argumentsOf(p *program.Program) map[model.Rank][]model.Arguments {
	byRank := map[model.Rank][]model.Arguments{}
	for _, process := range p.Ranks {
		if len(process.Arguments) > 0 {
			byRank[process.Rank] = process.Arguments
		}
	}
	return byRank
}

func argumentLaws(s Subject) []spec.Law {
	if len(argumentsOf(s.Program)) == 0 {
		return nil
	}
	return calls.Laws()
}

func checkArguments(_ context.Context, s Subject, found *check.Found) error {
	found.Findings = append(found.Findings, calls.Compare(argumentsOf(s.Program))...)
	return nil
}

// stepLaws is the law of bounds, which needs no run, and then the laws that a run decides.
func stepLaws(s Subject) []spec.Law {
	if len(s.Calls) == 0 {
		return nil
	}
	laws := []spec.Law{spec.ProgramBounds}
	if statesWidth(s.Program) && argumentLaws(s) == nil {
		laws = []spec.Law{spec.CallWidth, spec.ProgramBounds}
	}
	return append(laws, runLaws(s.Program, s.Operator)...)
}

func runLaws(p *program.Program, operator spec.Operator) []spec.Law {
	someCall := func(such func(model.Op) bool) bool {
		return slices.ContainsFunc(p.Calls, func(call model.Call) bool { return such(call.Op) })
	}
	laws := []spec.Law{spec.ProgramMatching, spec.ProgramSizes, spec.ProgramDeadlock, spec.ProgramLeftover, spec.ProgramRace}
	if someCall(sendsLengths) {
		laws = append(laws, spec.ProgramLengthsFirst)
	}
	laws = append(laws, spec.DataDefined, spec.DataResult)
	if operator == spec.Ordered && someCall(model.Op.Combines) {
		laws = append(laws, spec.DataOrder)
	}
	if operator == spec.Float && someCall(sharesResult) {
		laws = append(laws, spec.DataAgreement)
	}
	return append(laws, spec.DataInputKept)
}

func sendsLengths(op model.Op) bool { return collective.Of(op).Lengths }

// sharesResult reports whether every member gets the same combination, and so must get the same bits.
func sharesResult(op model.Op) bool { return op.Combines() && collective.Of(op).SameForAll() }

func checkSteps(ctx context.Context, s Subject, found *check.Found) error {
	if s.Buffer != nil && *s.Buffer < 0 {
		return fmt.Errorf("a connection cannot hold %d messages", *s.Buffer)
	}
	why, err := OverBudget(ctx, s.Program)
	if err != nil {
		return err
	}
	if laws := stepLaws(s); why != "" {
		found.Findings.Add(spec.Finding{Law: laws[0], Breaks: laws[1:], Kind: "memory", Message: why, Unsure: true})
		return nil
	}
	s.Program, err = WithEntries(s.Program)
	if err != nil {
		return err
	}
	c, err := newChecker(ctx, s.Program, s.Assumptions)
	if err != nil {
		return err
	}
	static := append(checkWidths(s.Program), InBounds(s.Program, c.machine.Layout)...)
	report := c.check()
	findings := append(static, report.Findings...)
	found.Findings = append(found.Findings, findings...)
	found.LeastBuffer = report.LeastBuffer
	for _, law := range stepLaws(s) {
		found.Draw(law, func() *spec.Figure { return c.figure(findings.Against(law)) })
	}
	found.Draw(spec.ProgramDeadlock, func() *spec.Figure { return &report.deadlock })
	return nil
}
