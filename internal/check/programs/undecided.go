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

// undecided returns the findings of a run that does not stand for all. It is a legal run, so its faults are
// violations, and only the other laws are left open.
func (c *checker) undecided(choice string) spec.Findings {
	if c.sharesEnds { // the order of a connection's messages may be all that this run's matches rest on
		c.findings = slices.DeleteFunc(c.findings, func(f spec.Finding) bool { return f.Law == spec.ProgramRace })
	}
	c.withhold("many-matches", choice+", so one run does not decide; `tilecheck explore` tries every order", c.lawsOfTheRun())
	return c.findings
}

// TimingDecides reports whether a finding leaves laws open that a search of every interleaving would decide.
func TimingDecides(f spec.Finding) bool {
	return f.Unsure && (f.Kind == "many-matches" || f.Kind == "timing")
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
