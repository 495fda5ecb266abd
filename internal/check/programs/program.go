package programs

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/calls"
	"github.com/tilecheck/tilecheck/internal/words"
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

// ProgramReport is what one run of a program shows.
type ProgramReport struct {
	Findings spec.Findings
	// LeastBuffer is the fewest messages that a connection must hold for the program to finish.
	// It is nil if no number is enough, or if timing decides.
	LeastBuffer *int
	// Waits is the heart of a deadlock.
	Waits []spec.Wait
}

// Laws returns the laws that [Program] checks on p.
func Laws(p *program.Program, operator spec.Operator) []spec.Law {
	var laws []spec.Law
	if len(argumentsOf(p)) > 0 {
		laws = calls.Laws()
	}
	if len(p.Calls) == 0 {
		return laws
	}
	add := func(law spec.Law, applies func(model.Call) bool) {
		if slices.ContainsFunc(p.Calls, applies) {
			laws = append(laws, law)
		}
	}
	laws = append(laws, spec.ProgramBounds, spec.ProgramMatching, spec.ProgramSizes, spec.ProgramDeadlock,
		spec.ProgramLeftover, spec.ProgramRace)
	add(spec.ProgramLengthsFirst, func(c model.Call) bool { return c.Op == model.Exchange })
	laws = append(laws, spec.DataDefined, spec.DataResult)
	add(spec.DataOrder, func(c model.Call) bool { return operator == spec.Ordered && c.Op.Combines() })
	add(spec.DataAgreement, func(c model.Call) bool { return operator == spec.Float && c.Op == model.AllReduce })
	return append(laws, spec.DataInputKept)
}

func argumentsOf(p *program.Program) map[model.Rank][]model.Arguments {
	calls := map[model.Rank][]model.Arguments{}
	for _, process := range p.Ranks {
		if len(process.Arguments) > 0 {
			calls[process.Rank] = process.Arguments
		}
	}
	return calls
}

// Run runs a program once on provenance values, which decides [ProgramLaws] for all inputs and all
// timings, unless timing decides which send a receive matches: then, or once ctx is done, it cannot tell.
// A program with arguments but no calls and no steps has only its arguments checked.
// The error says why a program cannot be run at all.
func Run(ctx context.Context, p *program.Program, assume Assumptions) (ProgramReport, error) {
	arguments := argumentsOf(p)
	fixed := calls.Compare(arguments)
	hasSteps := slices.ContainsFunc(p.Ranks, func(rank program.Process) bool { return len(rank.Threads) > 0 })
	if len(p.Calls) == 0 && len(arguments) > 0 && !hasSteps {
		return ProgramReport{Findings: fixed}, nil
	}
	if assume.Buffer != nil && *assume.Buffer < 0 {
		return ProgramReport{}, fmt.Errorf("a connection cannot hold %d messages", *assume.Buffer)
	}
	c, err := newProgramCheck(ctx, p, assume)
	if err != nil {
		return ProgramReport{}, err
	}
	fixed = append(fixed, InBounds(p, c.machine.Layout)...)
	report := c.check()
	report.Findings = append(fixed, report.Findings...)
	return report, nil
}

// programCheck is one run of a program and what is learnt from it.
type programCheck struct {
	*programRun
	assume   Assumptions
	machine  *program.Machine[spec.Value]
	judge    *Judge
	findings spec.Findings
	// writer holds the last step to write each cell, and maker the first step to compute each combination.
	writer, maker []stepNo
	payloads      payloadPool
	lengths       lengthWatch
}

func newProgramCheck(ctx context.Context, p *program.Program, assume Assumptions) (*programCheck, error) {
	c := &programCheck{assume: assume}
	return c, c.start(ctx, p)
}

// start puts the program in its first state, and forgets any earlier run.
func (c *programCheck) start(ctx context.Context, p *program.Program) (err error) {
	*c = programCheck{assume: c.assume}
	terms, watch := spec.NewTerms(c.assume.Operator), &contextWatch{ctx: ctx}
	if c.machine, err = program.NewMachine(p, watchedTerms{terms, watch}); err != nil {
		return err
	}
	c.programRun = newProgramRun(ctx, p, c.perform)
	c.writer, c.maker = slices.Repeat([]stepNo{noStep}, c.machine.Cells), make([]stepNo, terms.Len(), 2*terms.Len())
	if c.judge, err = NewJudge(p, c.machine.Layout, terms); err != nil {
		return err
	}
	c.judge.run = c
	return nil
}

func (c *programCheck) check() ProgramReport {
	stall := c.runWithLeastBuffer()
	if c.ctx.Err() != nil {
		return c.interrupted()
	}
	report := ProgramReport{Waits: stall.waits}
	order := newStepOrder(c.programRun)
	choice, crowded := c.findChoices(order)
	if c.finished() && crowded == nil {
		report.LeastBuffer = new(c.capacity)
	}
	leftovers, open := c.leftovers(), c.lawsOfTheRun()
	if c.assume.Buffer != nil && c.capacity > *c.assume.Buffer {
		if c.finished() {
			open = c.lawsBroken(order, leftovers)
		}
		c.rewindToDeadlock()
		order = newStepOrder(c.programRun)
	}
	if c.assume.Buffer != nil {
		order.addBackPressure(*c.assume.Buffer)
	}
	c.findings = append(c.findings, stall.findings...)
	raced := c.judgeRun(order, leftovers)
	switch {
	case c.ctx.Err() != nil:
		return c.interrupted()
	case choice != "":
		return c.undecided(choice)
	case !c.finished():
		c.withhold("not-judged", "not judged, since the program does not finish", open)
	case raced:
		c.withhold("not-judged", "not judged, since a race decides what is read", slices.DeleteFunc(c.lawsOfTheRun(),
			func(law spec.Law) bool { return law.Family() != "data" }))
	}
	if crowded != nil && c.assume.Buffer != nil && *c.assume.Buffer > 0 && *c.assume.Buffer < int(crowded.sent) {
		c.withhold("timing", fmt.Sprintf("threads of rank %d compete for room in the connection to rank %d; "+
			"`tilecheck explore` tries every order", c.rank(crowded.from), c.rank(crowded.to)), []spec.Law{spec.ProgramDeadlock})
	}
	report.Findings = c.findings
	return report
}

// judgeRun adds the findings that need the whole run. It reports whether a race leaves the data open.
func (c *programCheck) judgeRun(order *stepOrder, leftovers []stepNo) (raced bool) {
	c.checkLeftovers(leftovers)
	c.checkLengthsFirst(order)
	raced = c.checkRaces(order)
	if c.finished() {
		c.findings = append(c.findings, c.judge.Final(c.machine.Memory)...)
	}
	return raced
}

// lawsBroken lists the laws that the run breaks, or that a race in it may.
func (c *programCheck) lawsBroken(order *stepOrder, leftovers []stepNo) []spec.Law {
	raced := c.judgeRun(order, leftovers)
	return slices.DeleteFunc(c.lawsOfTheRun(), func(law spec.Law) bool {
		return len(c.findings.Against(law)) == 0 && (!raced || law.Family() != "data")
	})
}

// runWithLeastBuffer starts with no buffer, and adds room for one more message whenever nothing else lets
// the program go on. More room never undoes progress, so one run finds the least that is enough.
func (c *programCheck) runWithLeastBuffer() (stall programStall) {
	for c.advance(); !c.finished() && c.ctx.Err() == nil; c.advance() {
		if c.capacity > 0 && !c.wantsRoom() {
			return c.explainStall()
		}
		if c.assume.Buffer != nil && c.capacity == *c.assume.Buffer {
			stall = c.explainStall()
		}
		c.addRoom()
	}
	if len(stall.findings) > 0 {
		stall.findings[0].Message += "; it finishes if a connection holds " + words.Count(c.capacity, "message")
	}
	return stall
}

// rewindToDeadlock runs the program again, within the assumed buffer. What came after more room was added
// cannot happen, and so must not be blamed.
func (c *programCheck) rewindToDeadlock() {
	_ = c.start(c.ctx, c.program) // it has started once, so there is no error
	for c.advance(); c.capacity < *c.assume.Buffer && c.ctx.Err() == nil; c.advance() {
		c.addRoom()
	}
}

// lawsOfTheRun leaves out the laws that are decided without running.
func (c *programCheck) lawsOfTheRun() []spec.Law {
	return slices.DeleteFunc(Laws(c.program, c.assume.Operator), func(law spec.Law) bool {
		return law.Family() == "call" || law == spec.ProgramBounds
	})
}

// withhold keeps laws that have no finding from passing.
func (c *programCheck) withhold(kind spec.Kind, why string, laws []spec.Law) {
	laws = slices.DeleteFunc(laws, func(law spec.Law) bool { return len(c.findings.Against(law)) > 0 })
	if len(laws) > 0 {
		c.findings.Add(spec.Finding{Law: laws[0], Breaks: laws[1:], Kind: kind, Message: why, Unsure: true})
	}
}

func (c *programCheck) interrupted() ProgramReport {
	c.findings = nil
	c.withhold("interrupted", fmt.Sprintf("%v before the program was judged", context.Cause(c.ctx)), c.lawsOfTheRun())
	return ProgramReport{Findings: c.findings}
}

func (c *programCheck) undecided(choice string) ProgramReport {
	choice += ", so one run does not decide; `tilecheck explore` tries every order"
	if len(c.findings) > 0 {
		choice += fmt.Sprintf(" (the order tried here breaks %s)", c.findings[0].Law)
	}
	c.findings = nil
	c.withhold("many-matches", choice, c.lawsOfTheRun())
	return ProgramReport{Findings: c.findings}
}
