package program_test

import (
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

func TestWhichKindsReadAndCombine(t *testing.T) {
	combining := []program.Kind{program.Combine, program.ReceiveCombine, program.ReceiveCombineSend,
		program.ReceiveCombineForward}
	for kind := program.Nop; kind <= program.ReceiveCombineForward; kind++ {
		combines := slices.Contains(combining, kind)
		if kind.Combines() != combines || kind.Reads() != (combines || kind == program.Send || kind == program.Copy) {
			t.Errorf("%v: Combines is %v and Reads is %v", kind, kind.Combines(), kind.Reads())
		}
	}
}

func TestEachRoundOfALoweringHasItsOwnTags(t *testing.T) {
	for op, want := range map[model.Op][]program.Tag{
		model.Broadcast: {1, 3}, model.Scatter: {1, 3}, model.Reduce: {0, 2}, model.Gather: {0, 2},
	} {
		s := model.Schedule{Op: op, Entries: []model.Rank{0}, Steps: []model.Step{{From: 0, To: 1}}}
		s.Members = testkit.Must(model.RowMajor(2))
		if op.Inward() {
			s.Steps[0] = model.Step{From: 1, To: 0}
		}
		var tags []program.Tag
		for _, step := range testkit.Must(program.Lower(s, program.Lowering{Rounds: 2})).Steps {
			if step.Kind.Sends() {
				tags = append(tags, step.Tag)
			}
		}
		if !slices.Equal(tags, want) {
			t.Errorf("%s sends with tags %v, want %v", op, tags, want)
		}
	}
}

func TestWhatTheFirstMemberSendsInEachRound(t *testing.T) {
	type send struct{ to, offset, count int }
	for _, c := range []struct {
		name         string
		op           model.Op
		ranks, count int
		want         []send
	}{
		// The lower member keeps the lower half.
		{"halving-doubling", model.AllReduce, 2, 5, []send{{1, 2, 3}, {1, 0, 2}}},
		// The last round carries only the blocks that are still lacking.
		{"bruck", model.AllGather, 5, 1, []send{{4, 0, 1}, {3, 0, 2}, {1, 0, 1}}},
		{"bruck", model.AllToAll, 5, 1, []send{{1, 5, 2}, {2, 5, 2}, {4, 5, 1}}},
	} {
		call := model.Call{Op: c.op, Members: testkit.Must(model.RowMajor(c.ranks)), Count: c.count}
		var got []send
		for id, step := range testkit.Must(testkit.Must(program.FindAlgorithm(c.name, c.op)).Program(call)).Steps {
			if id.Rank == 0 && step.Kind.Sends() {
				got = append(got, send{int(step.To), int(step.Src.Offset), int(step.Count)})
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s %s sends %v, want %v", c.name, c.op, got, c.want)
		}
	}
}
