package programs

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func TestAJudgeWithoutARunNamesNoStep(t *testing.T) {
	p, terms := programOf("0: i0 =o0; +i0 =o0; =i0", collectiveOn(model.Reduce, 1, 1)), spec.NewTerms(spec.Float)
	machine := testkit.Must(program.NewMachine(p, terms))
	for id, step := range p.Steps {
		machine.Do(id.Rank, step, nil)
	}
	got := testkit.Must(NewJudge(p, machine.Layout, terms)).Final(machine.Memory).String()
	if got != "rank 0, output 0: has r0[0] + r0[0]; r0[0] came twice; rank 0, input 0: ends as the identity" {
		t.Error(got)
	}
}

// Remembering each copied chunk would cost an all-gather memory in proportion to its output.
func TestAJudgeRemembersCombinationsButNotCopies(t *testing.T) {
	for op, want := range map[model.Op]int{model.AllGather: 0, model.AllReduce: 4} {
		p := testkit.Must(testkit.Must(program.FindAlgorithm("ring", op)).Program(collectiveOn(op, 4, 4)))
		c := testkit.Must(newChecker(t.Context(), p, Assumptions{}))
		if found := c.check().Findings; found != nil || len(c.judge.verdicts) != want {
			t.Errorf("%s: %d verdicts are remembered, want %d; findings: %v", op, len(c.judge.verdicts), want, found)
		}
	}
}
