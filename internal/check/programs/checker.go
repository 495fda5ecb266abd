package programs

import (
	"cmp"
	"context"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// checker is one run of a program on provenance values, and what is learnt from it.
type checker struct {
	*scheduler
	assume   Assumptions
	machine  *program.Machine[spec.Value]
	judge    *Judge
	findings spec.Findings

	// writer holds, by cell, the last step that wrote it.
	writer []stepNo
	// maker holds, by value, the first step that computed it.
	maker    []stepNo
	payloads payloadPool
	// exchanges is true, by call, of one that sends lengths ahead of its blocks. lengths follows those.
	exchanges []bool
	lengths   lengthWatch
	// unfixed says why timing decides which signals end a wait, if it does.
	unfixed string
}

func newChecker(ctx context.Context, p *program.Program, assume Assumptions) (*checker, error) {
	c := &checker{assume: assume}
	return c, c.start(ctx, p)
}

// start puts the program in its first state, and forgets any earlier run.
func (c *checker) start(ctx context.Context, p *program.Program) error {
	terms := spec.NewTerms(c.assume.Operator)
	machine, err := program.NewMachine(p, watchedTerms{terms, &contextWatch{ctx: ctx}})
	if err != nil {
		return err
	}
	judge, err := NewJudge(p, machine.Layout, terms)
	if err != nil {
		return err
	}
	judge.run = c
	*c = checker{
		scheduler: newScheduler(ctx, p, c.perform),
		assume:    c.assume,
		machine:   machine,
		judge:     judge,
		writer:    slices.Repeat([]stepNo{noStep}, len(machine.Memory)),
		maker:     make([]stepNo, terms.Len(), 2*terms.Len()),
	}
	for _, call := range p.Calls {
		c.exchanges = append(c.exchanges, sendsLengths(call.Op))
	}
	return nil
}

// check runs the program and decides the laws of the run.
func (c *checker) check() ProgramReport {
	// The first run has as much room as it needs, even beyond the assumed buffer. That shows whether
	// timing matters anywhere, and how much room would have been enough.
	stuck := c.runWithLeastBuffer()
	if c.ctx.Err() != nil {
		return c.interrupted()
	}
	report := ProgramReport{deadlock: stuck.figure}
	order := newHappensBefore(c.scheduler)
	choice := c.findChoice(order)
	var contended *connection
	if choice == "" {
		contended = c.findContention(order)
	}
	if c.finished() && contended == nil {
		report.LeastBuffer = new(c.capacity)
	}
	leftovers := c.leftovers()

	// What came after the assumed buffer ran out cannot happen, and so must not be blamed. It only keeps
	// the laws that it breaks from passing.
	undecidedIfStuck := c.lawsOfTheRun()
	if c.assume.Buffer != nil && c.capacity > *c.assume.Buffer {
		if c.finished() {
			undecidedIfStuck = c.lawsBroken(order, leftovers)
			choice = cmp.Or(choice, c.unfixed)
		}
		c.rerunWithinBuffer()
		order = newHappensBefore(c.scheduler)
	}
	if c.assume.Buffer != nil {
		order.addBackPressure(*c.assume.Buffer)
	}

	c.findings = append(c.findings, stuck.findings...)
	raced := c.judgeRun(order, leftovers)
	choice = cmp.Or(choice, c.unfixed)
	switch {
	case c.ctx.Err() != nil:
		return c.interrupted()
	case choice != "":
		return ProgramReport{Findings: c.undecided(choice), deadlock: stuck.figure}
	case !c.finished():
		c.withhold("not-judged", "not judged, since the program does not finish", undecidedIfStuck)
	case raced:
		c.withhold("not-judged", "not judged, since a race decides what is read", c.lawsWhere(isOfData))
	}
	c.doubtDeadlock(contended)
	report.Findings = c.findings
	return report
}

// runWithLeastBuffer starts with no buffer, and adds room for one more message whenever nothing else lets
// the program go on. More room never undoes progress, so one run finds the least that is enough.
// It returns the deadlock, if there is one, that the program meets with the assumed buffer.
func (c *checker) runWithLeastBuffer() deadlock {
	var stuck deadlock
	c.advance()
	for !c.finished() && c.ctx.Err() == nil {
		if c.capacity > 0 && !c.wantsRoom() {
			return c.explainDeadlock()
		}
		if c.assume.Buffer != nil && c.capacity == *c.assume.Buffer {
			stuck = c.explainDeadlock()
		}
		c.addRoom()
		c.advance()
	}
	if len(stuck.findings) > 0 {
		stuck.findings[0].Message += "; it finishes if a connection holds " + words.Count(c.capacity, "message")
	}
	return stuck
}

// rerunWithinBuffer runs the program again, and stops where the assumed buffer is not enough.
func (c *checker) rerunWithinBuffer() {
	_ = c.start(c.ctx, c.program) // it has started once, so there is no error
	c.advance()
	for c.capacity < *c.assume.Buffer && c.ctx.Err() == nil {
		c.addRoom()
		c.advance()
	}
}

// judgeRun adds the findings that need the whole run. It reports whether a race leaves the data open.
func (c *checker) judgeRun(order *happensBefore, leftovers []stepNo) (raced bool) {
	c.checkLeftovers(leftovers)
	c.checkLengthsFirst(order)
	raced = c.checkRaces(order)
	if c.finished() {
		c.findings = append(c.findings, c.judge.Final(c.machine.Memory)...)
	}
	return raced
}

// lawsBroken judges the run, and lists the laws that it breaks or that a race in it may break.
func (c *checker) lawsBroken(order *happensBefore, leftovers []stepNo) []spec.Law {
	raced := c.judgeRun(order, leftovers)
	return c.lawsWhere(func(law spec.Law) bool { return c.hasFinding(law) || raced && isOfData(law) })
}
