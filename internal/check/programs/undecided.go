package programs

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

func (c *checker) lawsOfTheRun() []spec.Law { return runLaws(c.program, c.assume.Operator) }

func (c *checker) lawsWhere(such func(spec.Law) bool) []spec.Law {
	return slices.DeleteFunc(c.lawsOfTheRun(), func(law spec.Law) bool { return !such(law) })
}

func isOfData(law spec.Law) bool { return law.Family() == "data" }

func (c *checker) hasFinding(law spec.Law) bool { return len(c.findings.Against(law)) > 0 }

// withhold gives "cannot tell" to those of some laws that have no finding, and would otherwise pass.
func (c *checker) withhold(kind spec.Kind, why string, laws []spec.Law) {
	laws = slices.DeleteFunc(laws, c.hasFinding)
	if len(laws) > 0 {
		c.findings.Add(spec.Finding{Law: laws[0], Breaks: laws[1:], Kind: kind, Message: why, Unsure: true})
	}
}

// withholdAll drops what was found, and gives "cannot tell" to every law of the run.
func (c *checker) withholdAll(kind spec.Kind, why string) ProgramReport {
	c.findings = nil
	c.withhold(kind, why, c.lawsOfTheRun())
	return ProgramReport{Findings: c.findings}
}

func (c *checker) interrupted() ProgramReport {
	return c.withholdAll("interrupted", fmt.Sprintf("%v before the program was judged", context.Cause(c.ctx)))
}

// undecided is the report of a program in which timing has a choice of matches.
func (c *checker) undecided(choice string) ProgramReport {
	why := choice + ", so one run does not decide; `tilecheck explore` tries every order"
	if len(c.findings) > 0 {
		why += fmt.Sprintf(" (the order tried here breaks %s)", c.findings[0].Law)
	}
	return c.withholdAll("many-matches", why)
}

// doubtDeadlock withholds the law against deadlock if threads contend for a connection that can fill up.
// Whichever takes the last room may then keep the other out for ever.
func (c *checker) doubtDeadlock(contended *connection) {
	if contended == nil || c.assume.Buffer == nil {
		return
	}
	if buffer := *c.assume.Buffer; buffer == 0 || buffer >= int(contended.sent) {
		return
	}
	why := fmt.Sprintf("threads of rank %d compete for room in the connection to rank %d; "+
		"`tilecheck explore` tries every order", c.rank(contended.from), c.rank(contended.to))
	c.withhold("timing", why, []spec.Law{spec.ProgramDeadlock})
}
