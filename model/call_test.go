package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

func TestCallLengths(t *testing.T) {
	counts, matrix := []int{1, 2}, [][]int{{1, 2}, {4, 8}}
	// The input and output of the first member, and then of the root.
	for want, call := range map[string]model.Call{
		"broadcast 0 3 3 3": {}, "scatter 0 3 6 3": {}, "gather 3 0 3 6": {}, "reduce 3 0 3 3 +": {}, "allreduce 3 3 3 3 +": {},
		"allgather 3 6 3 6": {}, "reduce-scatter 6 3 6 3 +": {}, "alltoall 6 6 6 6": {}, "scan 3 3 3 3 +": {},
		"exscan 3 3 3 3 +": {}, "exchange 8 8 8 8": {}, "scatter 0 1 3 2": {Counts: counts}, "allgather 1 3 2 3": {Counts: counts},
		"alltoall 3 5 12 10": {Matrix: matrix}, "exchange 5 7 14 12": {Matrix: matrix}, "reduce 3 0 3 1 +": {Whole: true},
	} {
		call.Op, call.Members = testkit.Must(model.ParseCollective(strings.Fields(want)[0])), testkit.Must(model.List(9, 4))
		call.Root, call.Count = 4, 3
		got := fmt.Sprint(call.Op, " ", call.InputLen(0), call.OutputLen(0), call.InputLen(1), call.OutputLen(1))
		if call.Op.Combines() {
			got += " +"
		}
		if err := call.Validate(); got != want || err != nil {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
	for text, want := range map[string]model.Op{"MPI_Bcast": model.Broadcast, "Alltoallv": model.AllToAll, "nothing": "",
		"reduce_scatter_block": model.ReduceScatter, "inclusive scan": model.Scan, "exclusive-scan": model.ExclusiveScan} {
		if got, err := model.ParseCollective(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%s is %q (%v)", text, got, err)
		}
	}
}

func TestCallRefusals(t *testing.T) {
	padded := func(rank model.Rank, slot int) model.Call {
		return model.Call{Op: model.Scan, Count: 1, Padding: []model.Element{{Rank: rank, Slot: slot}}}
	}
	for want, calls := range map[string][]model.Call{
		"<nil>":                 {padded(1, 0), {Op: model.Scan, Root: 5, Count: model.MaxCount}, {Op: model.Gather, Counts: []int{0, 0}}},
		"is not a collective":   {{}},
		"rank 2, is not":        {{Op: model.Broadcast, Root: 2}, {Op: model.Scatter, Root: 2}, {Op: model.Gather, Root: 2}},
		"cannot combine whole":  {{Op: model.Broadcast, Whole: true}, {Op: model.ReduceScatter, Whole: true}},
		"one count for each":    {{Op: model.Scan, Counts: []int{1, 1}}},
		"not take a matrix":     {{Op: model.Gather, Matrix: [][]int{{1}}}},
		"2 members but 1 rows":  {{Op: model.AllToAll, Matrix: [][]int{{1, 1}}}},
		"2 members but 1 count": {{Op: model.Gather, Counts: []int{1}}, {Op: model.AllToAll, Matrix: [][]int{{1, 1}, {1}}}},
		"is not between":        {{Op: model.Scan, Count: 1 << 31}, {Op: model.Gather, Counts: []int{0, -1}}},
		"r1[1] is in no":        {padded(1, 1)},
		"in no member's input":  {padded(2, 0), padded(0, -1)},
	} {
		for _, call := range calls {
			call.Members = testkit.Must(model.RowMajor(2))
			if !strings.Contains(fmt.Sprint(call.Validate()), want) {
				t.Errorf("%+v gives %v, want %q", call, call.Validate(), want)
			}
		}
	}
	if (model.Call{Op: model.Scan}).Validate() == nil {
		t.Error("a call without members is valid")
	}
}
