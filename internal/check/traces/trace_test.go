package traces_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// traceCase is a trace, changes to its header, and its findings as "law kind ranks: message" lines.
type traceCase struct {
	trace   model.Trace
	changes string
	want    string
}

func (c traceCase) check(t *testing.T) {
	t.Helper()
	for _, change := range strings.Fields(c.changes) {
		map[string]func(){
			"cut":       func() { c.trace.Closed = false },
			"unordered": func() { c.trace.UnorderedLinks = true },
			"0-down":    func() { c.trace.Down.Add(0) },
			"1-down":    func() { c.trace.Down.Add(1) },
		}[change]()
	}
	findings, figures := traces.Audit(c.trace)
	var lines []string
	for _, f := range findings {
		if f.Kind != "cut-short" {
			lines = append(lines, fmt.Sprintf("%s %s %v: %s", strings.TrimPrefix(string(f.Law), "trace/"), f.Kind, f.Ranks, f))
		}
		if drawn := figures[f.Law] != nil; !f.Unsure && f.Kind != "root" && !drawn {
			t.Errorf("%s has no figure", f)
		}
	}
	if got := strings.Join(lines, "\n"); got != c.want {
		t.Errorf("%s %+v\n got: %s\nwant: %s", c.changes, c.trace.Events, got, c.want)
	}
}

// withMessages is a lawful broadcast to three ranks, after some messages.
func withMessages(messages string) model.Trace {
	return tracetest.Of(model.Broadcast, 3, 1, messages+"; 0 start =1; 0 finish =1; 1 finish =1; 2 finish =1")
}

func TestTraceMessages(t *testing.T) {
	const (
		changed = "messages changed [1]: rank 1 receives 6 from rank 0 in round 0 (line 2), " +
			"but rank 0 sends 5 to rank 1 in round 0 (line 1)"
		cycle = "causal cycle [0]: rank 0 receives a message from rank 1 in round 0 (line 1), which is sent only after " +
			"rank 1 receives a message from rank 0 in round 0 (line 3), which is sent only after that first receive"
	)
	for _, c := range []traceCase{
		{withMessages("1 receive 0 =6; 1 receive 0 =5; 0 send 1 =5; 0 send 1 =6; 2 send 2; 2 receive 2 =1"), "", ""},
		{withMessages("0 send 1 =5; 1 receive 0 =6"), "", changed},
		{withMessages("0 send 1 =5; 1 receive 0 =6"), "cut", changed},
		{withMessages("0 send 1 =5; 1 receive 0 =6"), "unordered", changed},
		{withMessages("0 send 1 =5; 1 receive 0 =6"), "cut unordered", ""},
		{withMessages("0 send 1 =5; 2 receive 0 =5"), "cut", ""},
		{withMessages("0 send 1 =5; 0 send 1 =6; 1 receive 0 =6"), "",
			"messages lost [0]: rank 0 sends 5 to rank 1 in round 0 (line 1), which is never received"},
		{withMessages("0 send 1 =6; 1 receive 0 =5; 1 receive 0 =6"), "",
			"messages unsent [1]: rank 1 receives 5 from rank 0 in round 0 (line 2), which was never sent"},
		{withMessages("0 send 1 =5; 1 receive 0 =5; 1 receive 0 =5"), "",
			"messages duplicate [1]: rank 1 receives 5 from rank 0 in round 0 (line 3), more often than it was sent"},
		{withMessages("0 receive 1; 0 send 1; 1 receive 0; 1 send 0"), "", cycle},
		{withMessages("0 receive 1 @2..2; 0 send 1 @2..2; 1 receive 0 @2..2; 1 send 0 @2..2"), "", cycle},
		{withMessages("0 receive 1 @..3; 0 send 1 @..3; 1 receive 0 @-1..; 1 send 0 @-1.."), "", cycle},
		{withMessages("0 receive 1 @1..3; 0 send 1 @2..4; 1 receive 0; 1 send 0"), "", ""},
		{withMessages("3 start; 0 send 3"), "",
			"live-only outsider [3]: rank 3 starts round 0 (line 1), but rank 3 is not a member\n" +
				"live-only outsider [0]: rank 0 sends a message to rank 3 in round 0 (line 2), but rank 3 is not a member"},
		{tracetest.Of(model.Broadcast, 2, 1, "1 send 0"), "1-down cut",
			"live-only down [1]: rank 1 sends a message to rank 0 in round 0 (line 1), but rank 1 is down"},
		{tracetest.Of(model.Broadcast, 2, 1, ""), "0-down cut", "live-only root [0]: rank 0 is down, but it is the root"},
		{tracetest.Of(model.AllReduce, 2, 1, "1 start =1; 1 finish =1"), "0-down", ""},
	} {
		c.check(t)
	}
}

func TestALongCycleIsShortened(t *testing.T) {
	for ranks, end := range map[int]string{4: "(line 7), which", 5: "(line 7), which is sent only after the next of 5 such receives, which"} {
		events := ""
		for rank := range ranks {
			events += fmt.Sprintf("%d receive %d; %[1]d send %[3]d;", rank, (rank+1)%ranks, (rank+ranks-1)%ranks)
		}
		findings, _ := traces.Audit(tracetest.Of(model.Broadcast, ranks, 1, events))
		if got := findings.Against(spec.TraceCausal).String(); !strings.HasSuffix(got, end+" is sent only after that first receive") {
			t.Error(got)
		}
	}
}

func TestTraceCalls(t *testing.T) {
	alone := func(rounds model.Round, events string) model.Trace {
		return tracetest.Of(model.Broadcast, 1, rounds, events)
	}
	const nothing = "complete nothing []: there is no live member or no round, so there is nothing to check"
	for _, c := range []traceCase{
		{alone(2, "0 start =1; 0 start r1 =1; 0 finish; 0 finish r1"), "", ""},
		{alone(1, "0 start =1; 0 finish; 0 finish"), "cut",
			"finish-once twice [0]: rank 0 finishes round 0 (line 3), having done so already (line 2)"},
		{alone(1, "0 start =1; 0 start =2; 0 finish =1"), "",
			"finish-once twice [0]: rank 0 starts round 0 with 2 (line 2), having done so already (line 1)"},
		{alone(1, "0 finish; 0 start =1"), "",
			"finish-once unstarted [0]: rank 0 finishes round 0 (line 1) before it starts it (line 2)"},
		{alone(1, "0 finish"), "", "finish-once unstarted [0]: rank 0 finishes round 0 (line 1) without having started it"},
		{alone(2, "0 start =1; 0 start r1 =1; 0 finish r1; 0 finish"), "",
			"finish-once out-of-order [0]: rank 0 finishes round 1 (line 3) before it finishes round 0 (line 4)"},
		{alone(3, "0 start r1 =1; 0 finish r1"), "",
			"finish-once skipped [0]: rank 0 finishes round 1 (line 2) without having finished round 0"},
		{alone(1, "0 start =1; 0 finish; 0 start r1"), "",
			"finish-once extra-round [0]: rank 0 starts round 1 (line 3), but the trace has 1 round"},
		{alone(2, "0 start =1; 0 finish"), "", "finish-once never [0]: rank 0 never finishes round 1"},
		{alone(2, "0 start =1; 0 finish"), "cut", ""},
		{alone(1<<61, "0 start =1; 0 finish"), "", "finish-once never [0]: rank 0 never finishes round 1 or any after it"},
		{tracetest.Of(model.Broadcast, 1<<27, 1, "0 start =1; 0 finish"), "",
			"finish-once never [1]: rank 1 never finishes round 0 (and 134,217,726 more like it)"},
		{alone(1, ""), "", "finish-once never [0]: rank 0 never finishes round 0"},
		{alone(0, ""), "", nothing},
		{alone(1, ""), "0-down", nothing},
		{alone(1, "0 start =1; 0 finish =2"), "", "result wrong [0]: rank 0 finishes round 0 with 2 (line 2), but the root sent 1"},
		{alone(1, "0 start; 0 finish =2"), "",
			"result no-input []: rank 0 finishes round 0 with 2 (line 2), but the trace does not give every input of that round"},
	} {
		c.check(t)
	}
}

func TestMissingEvidenceLeavesEveryTraceLawOpen(t *testing.T) {
	cut := withMessages("")
	cut.Closed = false
	for _, trace := range []model.Trace{cut, tracetest.Of(model.Broadcast, 1, 0, "")} {
		findings, _ := traces.Audit(trace)
		results := findings.Results(traces.Laws(), spec.Result{})
		if len(results) != 7 || slices.ContainsFunc(results, func(r spec.Result) bool { return r.Verdict != spec.Inconclusive }) {
			t.Error(results)
		}
		if slices.Contains(findings[0].Breaks, spec.TraceComplete) {
			t.Error("the law follows from itself")
		}
	}
	if findings, _ := traces.Audit(cut); findings.String() != `the trace stops after 4 events without {"event": "end"}, so it may be cut short` {
		t.Error(findings)
	}
	if findings, _ := traces.Audit(tracetest.Of(model.Broadcast, 1, 1, "0 start; 0 finish =2")); findings.Verdict() != spec.Inconclusive {
		t.Error(findings)
	}
}

func TestTraceFiguresMarkEveryFault(t *testing.T) {
	marked := func(trace model.Trace, law spec.Law) (labels []string) {
		_, figures := traces.Audit(trace)
		for _, m := range figures[law].Sequence {
			if m.Fault {
				labels = append(labels, fmt.Sprint(m.Rank, " ", m.Label))
			}
		}
		return labels
	}
	got := marked(withMessages("0 send 1 =5; 0 send 2 =6"), spec.TraceMessages)
	if !slices.Equal(got, []string{"0 sends 5 to rank 1 in round 0", "0 sends 6 to rank 2 in round 0"}) {
		t.Error(got)
	}
	silent := tracetest.Of(model.Broadcast, 3, 1, "0 start =1; 0 finish; 1 start")
	if got := marked(silent, spec.TraceFinishOnce); !slices.Equal(got, []string{"1 never finishes round 0", "2 never finishes round 0"}) {
		t.Error(got)
	}
	long := tracetest.Of(model.Broadcast, 1, 1, strings.Repeat("0 send 0; 0 receive 0;", 30)+"0 start =1")
	_, figures := traces.Audit(long)
	if sequence := figures[spec.TraceFinishOnce].Sequence; len(sequence) != 6 || sequence[4].Label != "starts round 0 with 1" {
		t.Error(sequence)
	}
}
