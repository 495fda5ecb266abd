package programs

import (
	"context"
	"fmt"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestVerdictsFollowTheAssumedBuffer(t *testing.T) {
	const (
		loan     = "0: =s0; s0 >1 lend; s0 >1 x0 t1; =s0 | "
		chain    = "0: s0 >1 x0; s0 >2 x0 t1 | 1: <0 =s0 >2 x0 | 2: =s0; <1 =s1 x0 | 2: <0 =s1 x0 t1; =s0"
		twoLoans = "0: =s0; s0 >1 lend; s0 >1 lend t1; s0 >1 x0 t2; =s0 | 1: <0 =s0 | 1: <0 =s1 t1 | 1: <0 =s2 x0 t2"
		swap     = "0: =s0; s0 >1; <1 =s0; s1 =s2 | 1: =s0; s0 >0; <0 =s0"
	)
	for _, c := range []struct {
		name, text string
		buffer     int
		law        spec.Law
		want       spec.Verdict
	}{
		{"room made by a receive from any", loan + "1: <* =s0; <* =s0 x0 t1", 1, spec.ProgramRace, spec.Holds},
		{"room to spare", loan + "1: <* =s0; <* =s0 x0 t1", 2, spec.ProgramRace, spec.Violated},
		{"room made by threads in turn", loan + "1: <0 =s0 | 1: <0 =s0 x0 t1 @0.0", 1, spec.ProgramRace, spec.Holds},
		{"room made by either thread", loan + "1: <0 =s0 | 1: <0 =s0 x0 t1", 1, spec.ProgramRace, spec.Inconclusive},
		{"a race whoever makes room", twoLoans, 2, spec.ProgramRace, spec.Violated},
		{"a chain runs as one", chain, 0, spec.ProgramRace, spec.Holds},
		{"a chain with room", chain, 1, spec.ProgramRace, spec.Violated},
		{"returning with a loan open", "0: i0 >1 lend | 1: =s0", 1, spec.ProgramRace, spec.Violated},
		{"writing with a loan open", "0: =s0; s0 >1 lend; =s0 | 1: =s0", 1, spec.ProgramRace, spec.Violated},
		{"a thread that may write later", "0: s0 >1 lend | 0: =s0 | 1: =s0", 1, spec.ProgramRace, spec.Violated},
		{"an open loan left alone", "0: =s0; s0 >1 lend; =s1 | 1: =s0", 1, spec.ProgramRace, spec.Holds},
		{"an empty open loan", "0: i0 >1 lend x0 | 1: =s0", 1, spec.ProgramRace, spec.Holds},
		{"a read beyond a deadlock", swap, 0, spec.DataDefined, spec.Inconclusive},
		{"the same read with room", swap, 1, spec.DataDefined, spec.Violated},
		{"a read before a deadlock", "0: s0 =s1; s1 >1; <1 =s0 | 1: =s0; s0 >0; <0 =s0", 0, spec.DataDefined, spec.Violated},
		{"a send beyond a deadlock", "0: i0 >1; <1 =s0; i0 >1 | 1: i0 >0; <0 =s0", 0, spec.ProgramLeftover, spec.Inconclusive},
	} {
		report := checkProgram(programOf(c.text, collectiveOn(model.AllReduce, 3, 1)), Assumptions{Buffer: &c.buffer})
		if got := report.Findings.Against(c.law).Verdict(); got != c.want {
			t.Errorf("%s: %s is %s, not %s: %v", c.name, c.law, got, c.want, report.Findings)
		}
	}
}

// endingContext is done from some look on.
type endingContext struct {
	context.Context
	looksLeft int
}

func (c *endingContext) Err() error {
	c.looksLeft--
	if c.looksLeft < 0 {
		return context.Canceled
	}
	return nil
}

func TestOneWideStepCanBeInterruptedAnywhere(t *testing.T) {
	const chunks = 8 * asksPerLook
	p := programOf(fmt.Sprintf("0: i0 =o0 x%d", chunks), collectiveOn(model.AllReduce, 1, chunks))
	for looks := range 5 * chunks / asksPerLook { // five loops go over the chunks
		report := testkit.Must(Run(&endingContext{context.Background(), looks}, p, Assumptions{}))
		if len(report.Findings) != 1 || report.Findings[0].Kind != "interrupted" {
			t.Fatalf("after %d looks: %v", looks, report.Findings)
		}
	}
}
