package traces_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// oneRound is a timed trace in which each rank has one of some inputs and one of some results.
func oneRound(op model.Op, combine model.Combine, inputs, results string) model.Trace {
	var events strings.Builder
	for rank, input := range strings.Fields(inputs) {
		fmt.Fprintf(&events, "%d start =%s @1..2; %[1]d finish =%[3]s @3..4;", rank, input, strings.Fields(results)[rank])
	}
	trace := tracetest.Of(op, len(strings.Fields(inputs)), 1, strings.ReplaceAll(events.String(), "=- ", ""))
	trace.Combine = combine
	return trace
}

func TestEveryCollectiveIsJudged(t *testing.T) {
	const dealt = `[[0,1],[1,2]] [[1,"20"],[0,10]]`
	const items = "[[0,1],[1,2]] [[0,3],[1,4]]"
	for _, c := range []struct {
		op                         model.Op
		combine                    model.Combine
		inputs, right, wrong, says string
	}{
		{model.AllGather, "", "5 6", "[[0,5],[1,6]] [[1,6],[0,5]]", "[[0,5],[1,6]] [[0,5],[1,5]]", "rank 1 gave 6, not 5"},
		{model.ReduceScatter, model.Sum, dealt, "11 22", "11 20", "the sum is 22, as if rank 0's 2 were left out"},
		{model.ReduceScatter, model.Max, dealt, "10 20", "20 20", "the max is 10"},
		{model.AllToAll, "", items, "[[0,1],[1,3]] [[0,2],[1,4]]", items, "rank 1 gave 3, not 2"},
		{model.Exchange, "", items, "[[0,1],[1,3]] [[0,2],[1,4]]", "[[0,1]] [[0,2],[1,4]]", "rank 1 is left out"},
		{model.Scan, model.Sum, "1 2 4", "1 3 7", "1 3 5", "the sum is 7, as if rank 1's 2 were left out"},
		{model.Scan, model.Min, "3 1 2", "3 1 1", "1 1 1", "the min is 3, from rank 0"},
		{model.Scan, model.Append, "[1] [2]", "[1] [1,2]", "[1,2] [1,2]", "2 is there more often"},
		{model.ExclusiveScan, model.Sum, "1 2 4", "- 1 3", "0 1 7", "the sum is 3"},
		{model.ExclusiveScan, model.Max, "1 5 4", "99 1 5", "- - 5", "has no result"},
	} {
		if findings := traces.Judge(t.Context(), oneRound(c.op, c.combine, c.inputs, c.right)).Findings; len(findings) > 0 {
			t.Errorf("a right %s gives %s", c.op, findings)
		}
		findings := traces.Judge(t.Context(), oneRound(c.op, c.combine, c.inputs, c.wrong)).Findings
		if against := findings.Against(spec.TraceResult); against.Verdict() != spec.Violated || !strings.Contains(against.String(), c.says) {
			t.Errorf("a wrong %s gives %s, want %q", c.op, findings, c.says)
		}
	}
}

func TestAScanFollowsTheLiveMembersInTheirOrder(t *testing.T) {
	trace := tracetest.Of(model.ExclusiveScan, 4, 1, "2 start =1; 2 finish; 0 start =2; 0 finish =1; 1 start =4; 1 finish =3")
	trace.Members = testkit.Must(model.List(3, 2, 0, 1))
	trace.Down.Add(3)
	if findings := traces.Judge(t.Context(), trace).Findings; len(findings) > 0 {
		t.Error(findings)
	}
	early := tracetest.Of(model.Scan, 2, 1, "0 start =1 @5..6; 0 finish =1 @7..8; 1 start =2 @1..2; 1 finish =3 @3..4")
	if findings := traces.Judge(t.Context(), early).Findings; len(findings) != 1 || findings[0].Law != spec.LinearRound {
		t.Errorf("an early result gives %v", findings)
	}
}

func TestALongLinkWithoutOverlapIsDecided(t *testing.T) {
	for swapped, want := range map[int]spec.Verdict{-2: spec.Holds, 3990: spec.Violated} {
		var events strings.Builder
		for i := range 4000 {
			got := i % 2
			if i == swapped || i == swapped+1 {
				got = 1 - got
			}
			fmt.Fprintf(&events, "0 send 1 =%d @%d..%[2]d; 1 receive 0 =%d @%d..%[4]d;", i%2, i, got, 5000+i)
		}
		if findings := traces.Judge(t.Context(), withMessages(events.String())).Findings; findings.Verdict() != want {
			t.Errorf("want %s, got %s", want, findings)
		}
	}
}
