package ledger_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/model"
)

// flawOf judges rank 0's result from inputs, rank by rank. "?" is a start that is cut off.
func flawOf(how, inputs, result string) string {
	fields := strings.Fields(how)
	trace := tracetest.Of(model.Op(fields[0]), len(strings.Fields(inputs)), 1, "")
	for _, field := range fields[1:] {
		switch field {
		case "ordered":
			trace.InRankOrder = true
		case "wrap8":
			trace.Wrap = 8
		default:
			trace.Combine = model.Combine(field)
		}
	}
	for rank, input := range strings.Fields(inputs) {
		if input == "?" {
			trace.Closed = false
		} else {
			trace.Events = append(trace.Events, model.Event{Rank: model.Rank(rank), Value: model.Value(input)})
		}
	}
	trace.Events = append(trace.Events, model.Event{Action: model.Finish, Value: model.Value(result)})
	for _, flaw := range ledger.New(trace).Flaws {
		return map[bool]string{true: "unsure: "}[flaw.Unsure] + strings.TrimPrefix(flaw.Why(), ", but ")
	}
	return ""
}

func TestResultsAreHeldToThePromise(t *testing.T) {
	for _, c := range [][4]string{
		{"reduce", "2 5", "7", ""},
		{"reduce", "2 5", "", "has no result"},
		{"reduce", "2 5", "7.5", "a sum is an integer"},
		{"reduce", "2 5", "2", "the sum is 7, as if rank 1's 5 were left out"},
		{"reduce", "2 5", "9", "the sum is 7, as if rank 0's 2 were counted twice"},
		{"reduce", "2 2", "2", "the sum is 4"},
		{"reduce", "2 ?", "100", ""},
		{"reduce", "9007199254740992 1", "9007199254740992", "the sum is 9007199254740993, as if rank 1's 1 were left out"},
		{"reduce", "18446744073709551615 2", "18446744073709551617", ""},
		{"reduce", "9223372036854775807 1", "-9223372036854775808", "unsure: the sum is 9223372036854775808, which overflows " +
			`64 bits; if it is meant to wrap around, put "wrap": 64 in the header`},
		{"reduce", "1 1", "18446744073709551618", "the sum is 2"},
		{"reduce", "1 1", "0", "the sum is 2"},
		{"reduce wrap8", "200 100", "44", ""},
		{"reduce wrap8", "100 100", "-56", ""},
		{"reduce wrap8", "200 100", "-212", "the sum is 300"},
		{"reduce min", "2 -5", "-5", ""},
		{"reduce min", "2 -5", "-6", "the min is -5, from rank 1"},
		{"reduce max", "2 -5", "-5", "the max is 2, from rank 0"},
		{"reduce max", "2 ?", "3", ""},
		{"reduce max", "2 ?", "1", "rank 0 gave 2"},
		{"reduce xor", "2 5", "7", "unsure: the trace does not say how values are combined"},
		{"reduce append", `[1,2] [] ["a,\"]",[3,4]]`, `["a,\"]",[3,4],1,2]`, ""},
		{"reduce append", "[] []", "[]", ""},
		{"reduce append", "[1,2] [1] [2,3]", "[1,2,3,1,2]", ""},
		{"reduce append", "[1] [1,2] [2,1] [2]", "[2,1,1,2,2,1]", ""},
		{"reduce append", "[1] [1,2] [2,3,1]", "[1,2,3,1,1,2]", ""},
		{"reduce append", "[1,2] [2,1] [1,1] [2,2]", "[1,2,1,2,1,2,1,2]", "no order of the ranks' lists gives that"},
		{"reduce append", "[] [1] [2]", "[2,1]", ""},
		{"reduce append", "[1] [2]", "[3,1,2]", "3 is there more often than in the inputs"},
		{"reduce append", "[1] [12]", "[12,1]", ""},
		{"reduce append", "[1,2] [3,4]", "[1,3,2,4]", "no order of the ranks' lists gives that"},
		{"reduce append", "[1] [1]", "[1]", "rank 1's 1 is left out"},
		{"reduce append", "[1] [2]", "[1,2,2]", "2 is there more often than in the inputs"},
		{"reduce append", "[1] ?", "[5,1]", ""},
		{"reduce append", "[1] [2]", "3", "append gives a list"},
		{"reduce append ordered", "[1] [2]", "[2,1]", "in rank order it is [1,2]"},
		{"gather", "5 6", `[["1",6],[0,5]]`, ""},
		{"gather ordered", "5 6", "[[1,6],[0,5]]", "rank 0 comes after rank 1, against rank order"},
		{"gather", "5 6", "[[0,6],[1,5]]", "rank 0 gave 5, not 6"},
		{"gather", "5 ?", "[[0,5]]", "rank 1 is left out"},
		{"gather", "5 6", "[[0,5],[1,6],[1,6]]", "rank 1 is listed twice"},
		{"gather", "5 6", "[[0,5],[1,6],[2,7]]", "rank 2 is not a live member"},
		{"gather", "5 6", "[5,6]", "5 is not a [rank, value] pair"},
		{"scatter", "[[1,6],[0,5]] 0", "5", ""},
		{"scatter", "[[1,6],[0,5]] 0", "6", "its item is 5"},
		{"scatter", "[[1,6]] 0", "6", "the root had no item for it"},
	} {
		if got := flawOf(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%s of %s gives %s: got %q, want %q", c[0], c[1], c[2], got, c[3])
		}
	}
}

func TestASearchForAnOrderThatRunsOutIsUnsure(t *testing.T) {
	inputs, ones := "[2,3]", 0
	for length := 1; length <= 14; length++ {
		inputs, ones = inputs+" [1"+strings.Repeat(",1", length-1)+"]", ones+length
	}
	if got := flawOf("reduce append", inputs, "["+strings.Repeat("1,", ones)+"3,2]"); !strings.HasPrefix(got, "unsure: the search") {
		t.Error(got)
	}
}

func TestMembersMustAgreeEvenWhereEachCouldBeRight(t *testing.T) {
	appended := tracetest.Of(model.AllReduce, 2, 1, "0 start =[1]; 1 start =[2]; 0 finish =[1,2]; 1 finish =[2,1]")
	appended.Combine = model.Append
	cut := tracetest.Of(model.AllReduce, 3, 1, "0 start =1; 1 start =2; 0 finish =[1,2]; 1 finish =[2,1]")
	cut.Combine, cut.Closed = "", false
	for _, trace := range []model.Trace{appended, cut} {
		flaw := ledger.New(trace).Flaws[3]
		if got := fmt.Sprint(flaw.Unsure, flaw.Why()); got != "false, but rank 0 finishes round 0 with [1,2] (line 3)" {
			t.Error(got)
		}
	}
}

func TestAResultOfAnotherRoundIsRecognised(t *testing.T) {
	trace := tracetest.Of(model.Broadcast, 2, 2, "0 start =1; 0 finish =1; 1 finish =1; 0 start r1 =2; 0 finish r1 =2; 1 finish r1 =1")
	if why := ledger.New(trace).Flaws[5].Why(); !strings.HasSuffix(why, "; that is a result of round 0") {
		t.Error(why)
	}
}

func TestInputsAreHeldToTheOperator(t *testing.T) {
	longest := strings.Repeat("9", 1000)
	for _, c := range []struct {
		op      model.Op
		combine model.Combine
		rank    model.Rank
		value   string
		refusal string
	}{
		{model.Reduce, model.Sum, 1, "-5", ""},
		{model.Reduce, model.Sum, 1, "", ""},
		{model.Reduce, model.Sum, 1, "1.5", "is not an integer"},
		{model.Reduce, model.Sum, 1, longest, ""},
		{model.Reduce, model.Sum, 1, longest + "9", "past the limit"},
		{model.Reduce, "", 1, "1.5", ""},
		{model.Reduce, model.Append, 1, "1", "is not a list"},
		{model.Scatter, "", 0, "1", "is not a list of [rank, value] pairs"},
		{model.Scatter, "", 1, "1", ""},
	} {
		trace := tracetest.Of(c.op, 2, 1, "")
		trace.Combine = c.combine
		err := ledger.CheckInput(&trace, c.rank, model.Value(c.value))
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s by %q of %.20s at rank %d: got %v, want %q", c.op, c.combine, c.value, c.rank, err, c.refusal)
		}
	}
	if got := flawOf("reduce", longest+" 0", longest); got != "" {
		t.Errorf("a sum at the limit of digits is refused: %.80s", got)
	}
}
