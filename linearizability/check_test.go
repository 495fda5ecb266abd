package linearizability_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/linearizability"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func ExampleCheck() {
	members, _ := model.RowMajor(2)
	findings, _ := linearizability.Check(context.Background(), model.Trace{
		Group: model.Group{Members: members}, Op: model.Reduce, Combine: model.Sum, Rounds: 1, Closed: true,
		Events: []model.Event{
			{Rank: 0, Action: model.Start, Value: "2", Span: model.During(1, 2)},
			{Rank: 0, Action: model.Finish, Value: "7", Span: model.During(3, 4)},
			{Rank: 1, Action: model.Start, Value: "5", Span: model.During(8, 9)},
			{Rank: 1, Action: model.Finish, Span: model.During(10, 11)},
		},
	})
	fmt.Println(findings)
	// Output:
	// round 0: rank 0 finishes round 0 with 7 at 3..4, before rank 1 starts round 0 with 5 at 8..9, but that must come first
}

func TestFastModelsAgreeWithPlainOnes(t *testing.T) {
	seen, draws := map[string]int{}, 25
	if testing.Short() {
		draws *= 5 // rapid then runs a fifth of its checks
	}
	testkit.Check(t, func(t *rapid.T) {
		for range draws {
			trace := tracetest.Small(t)
			findings, _ := linearizability.Check(context.Background(), trace)
			for law, legal := range tracetest.Plainly(trace) {
				want := map[bool]spec.Verdict{true: spec.Holds, false: spec.Violated}[legal]
				seen[fmt.Sprint(law, legal)]++
				if findings.Against(law).Verdict() != want {
					t.Fatalf("%s: want %s, got %q on %+v", law, want, findings, trace.Events)
				}
			}
		}
	})
	for outcome, count := range seen {
		if len(seen) != 6 || count < 100 {
			t.Errorf("%s is rare among %v", outcome, seen)
		}
	}
}

// summary gives each finding as law, kind and message, without the line numbers.
func summary(findings spec.Findings) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s", f.Law, f.Kind, f))
	}
	return regexp.MustCompile(` \(line \d+\)`).ReplaceAllString(strings.Join(lines, "\n"), "")
}

func cutShort(t model.Trace) model.Trace {
	t.Closed = false
	return t
}

func unordered(t model.Trace) model.Trace {
	t.UnorderedLinks = true
	return t
}

// onLink returns a lawful broadcast with the given messages.
func onLink(messages string) model.Trace {
	return tracetest.Of(model.Broadcast, 2, 1, "0 start =1; 0 finish =1; 1 finish =1;"+messages)
}

func TestFindingsNameTheOperations(t *testing.T) {
	const (
		unsure   = " unknown: the trace may be cut short, so its histories cannot be closed"
		overtake = "0 send 1 =1 @1..2; 0 send 1 =2 @3..4; 1 receive 0 =2 @5..6; 1 receive 0 =1 @7..8"
		never    = ", which is legal at no point of the history"
	)
	for _, c := range []struct {
		trace model.Trace
		want  string
	}{
		{tracetest.Of(model.AllReduce, 2, 1, "0 start =2 @5..5; 0 finish =7 @5..5; 1 start =5 @5..5; 1 finish =7 @5..5"), ""},
		{tracetest.Of(model.Reduce, 2, 1, "1 start =5 @1..2; 1 finish @3..4; 0 start =2 @5..6; 0 finish =7 @7..8"), ""},
		{tracetest.Of(model.Gather, 2, 1, "0 start =2; 0 finish =[[0,2],[1,5]] @..4; 1 start =5 @5..; 1 finish"),
			"linear/round too-early: round 0: rank 0 finishes round 0 with [[0,2],[1,5]] by 4, " +
				"before rank 1 starts round 0 with 5 from 5, but that must come first"},
		{tracetest.Of(model.AllReduce, 1, 1, "0 start =2 @5..6; 0 finish =3 @1..2"),
			"linear/round illegal: round 0: rank 0 finishes round 0 with 3" + never},
		{tracetest.Of(model.AllReduce, 1, 1, "0 start =2; 0 start =2; 0 finish =2"),
			"linear/round illegal: round 0: rank 0 starts round 0 with 2" + never},
		{tracetest.Of(model.AllReduce, 2, 1, "0 start =2; 0 finish =7"),
			"linear/round illegal: round 0: rank 0 finishes round 0 with 7" + never},
		{tracetest.Of(model.AllReduce, 1, 1, "0 start; 0 finish =7"), ""},
		{tracetest.Of(model.AllReduce, 1, 1<<60, "0 start =2; 0 finish =2; 0 start r2 =2; 0 finish r2 =2"),
			"linear/round illegal: round 1: at the close, a contribution or a result is outstanding"},
		{cutShort(tracetest.Of(model.AllReduce, 2, 2, "0 start =2; 0 finish =7")), "linear/round" + unsure + "\nlinear/link" + unsure},
		{tracetest.Of(model.Broadcast, 1<<27, 1, "0 start =2; 0 finish =2"),
			"linear/log illegal: rank 1's log: at the close, a cast has not been delivered"},
		{tracetest.Of(model.Broadcast, 1, 1, "0 finish =2"), "linear/log illegal: rank 0's log: rank 0 finishes round 0 with 2" + never},
		{cutShort(tracetest.Of(model.Broadcast, 2, 1, "1 finish =2")), "linear/log" + unsure + "\nlinear/link" + unsure},
		{tracetest.Of(model.Scatter, 2, 1, "0 start =[[0,1],[1,2]] @3..4; 0 finish =1; 1 finish =2 @1..2"),
			"linear/log too-early: rank 1's log: rank 1 finishes round 0 with 2 at 1..2, " +
				"before rank 0 starts round 0 with [[0,1],[1,2]] at 3..4, but that must come first"},
		{onLink(overtake), "linear/link too-early: link 0→1: rank 1 receives 2 from rank 0 in round 0 at 5..6, " +
			"before rank 1 receives 1 from rank 0 in round 0 at 7..8, but that was sent first " +
			`(if links may reorder, put "links": "unordered" in the header)`},
		{unordered(onLink(overtake)), ""},
		{unordered(onLink("0 send 1 =1 @3..4; 1 receive 0 =1 @1..2")),
			"linear/link too-early: link 0→1: rank 1 receives 1 from rank 0 in round 0 at 1..2, " +
				"before rank 0 sends 1 to rank 1 in round 0 at 3..4, but that must come first"},
		{onLink("0 send 1 =1 @1..2; 0 send 1 =2 @3..4; 1 receive 0 =2 @5..6"),
			"linear/link illegal: link 0→1: at the close, a message is still in the queue"},
		{onLink("1 receive 0 =2"), "linear/link illegal: link 0→1: rank 1 receives 2 from rank 0 in round 0" + never},
		{cutShort(onLink("0 send 1 =1; 1 receive 0 =2")), "linear/log" + unsure + "\nlinear/link" + unsure},
		// Only the second of two look-alikes can be the one that is received first.
		{onLink("0 send 1 =1 @5..9; 0 send 1 =1 @1..9; 1 receive 0 =1 @2..3; 1 receive 0 =1 @6..7"), ""},
		{onLink("0 send 1 =1 @5..9; 0 send 1 =2 @1..9; 1 receive 0 @2..3; 1 receive 0 @6..7"), ""},
	} {
		if findings, _ := linearizability.Check(context.Background(), c.trace); summary(findings) != c.want {
			t.Errorf("%+v\n got: %s\nwant: %s", c.trace.Events, summary(findings), c.want)
		}
	}
}

// wide is an all-reduce in which one rank may have its result before the last begins.
func wide(ranks, early int) model.Trace {
	var events strings.Builder
	for rank := range ranks {
		end := 2 * ranks
		if rank == early {
			end = ranks - 2
		}
		fmt.Fprintf(&events, "%d start =1 @%d..%d; %d finish =%d @%d..%d;", rank, rank, 3*ranks, rank, ranks, rank-1, end)
	}
	return tracetest.Of(model.AllReduce, ranks, 1, events.String())
}

func TestFaultsAreSeenAcrossWindows(t *testing.T) {
	for _, ranks := range []int{127, 128, 255, 256, 257, 600} {
		if findings, figures := linearizability.Check(context.Background(), wide(ranks, -1)); len(findings)+len(figures) > 0 {
			t.Errorf("%d ranks: %v", ranks, findings)
		}
		for _, early := range []int{0, 1, ranks / 2, ranks - 2} {
			findings, _ := linearizability.Check(context.Background(), wide(ranks, early))
			if len(findings) != 1 || !slices.Equal(findings[0].Ranks, []model.Rank{model.Rank(early), model.Rank(ranks - 1)}) {
				t.Errorf("%d ranks, rank %d early: %+v", ranks, early, findings)
			}
		}
	}
}

// crowd is a link whose sends all overlap, and whose last receive comes before they begin.
func crowd(messages int, value func(int) int) model.Trace {
	var events strings.Builder
	for i := range messages {
		fmt.Fprintf(&events, "0 send 1 =%d @1..2; 1 receive 0 =%d @3..4;", value(i), value(i))
	}
	return onLink(events.String() + "0 send 1 =-1 @9..9; 1 receive 0 =-1 @5..5")
}

func TestASearchThatRunsOutIsNoVerdict(t *testing.T) {
	findings, _ := linearizability.Check(context.Background(), crowd(40, func(i int) int { return i / 2 }))
	want := "linear/link unknown: link 0→1: the search for an order of its look-alike messages ran out"
	if summary(findings) != want || findings.Verdict() != spec.Inconclusive {
		t.Errorf("got %s", summary(findings))
	}
	for _, trace := range []model.Trace{crowd(40, func(i int) int { return i }), crowd(5, func(int) int { return 0 })} {
		findings, _ = linearizability.Check(context.Background(), trace)
		if findings.Verdict() != spec.Violated {
			t.Errorf("got %s", summary(findings))
		}
	}
}

func TestAnInterruptedCheckIsNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancelCause(context.Background())
	cancel(errors.New("time ran out"))
	findings, _ := linearizability.Check(ctx, tracetest.Of(model.Reduce, 2, 1, "0 send 1 @3..4; 1 receive 0 @1..2"))
	const why = " unknown: time ran out before every history was checked"
	if summary(findings) != "linear/round"+why+"\nlinear/link"+why || findings.Verdict() != spec.Inconclusive {
		t.Errorf("got %s", summary(findings))
	}
}

func TestThePageShowsTheOperationsAroundTheFault(t *testing.T) {
	_, figures := linearizability.Check(context.Background(), wide(100, 50))
	page := figures[spec.LinearRound].History
	var got []string
	for _, match := range regexp.MustCompile(`"Metadata":"rank (\d+) (\w+)`).FindAllStringSubmatch(page, -1) {
		got = append(got, match[2]+match[1])
	}
	want := []string{"starts99"}
	for rank := 48; rank <= 52; rank++ {
		want = append(want, fmt.Sprint("finishes", rank))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the page shows %v", got)
	}
}

func TestThePageHasARowForEachRankAndKeepsTextInert(t *testing.T) {
	const value = `="<b>&"`
	_, figures := linearizability.Check(context.Background(), tracetest.Of(model.Gather, 2, 1,
		"0 start "+value+" @1..2; 1 start =1 @3..4; 0 finish @5..6; 0 finish @6..7"))
	page := figures[spec.LinearRound].History
	rows := regexp.MustCompile(`"ClientId":(\d)`).FindAllString(page, -1)
	if got := strings.ReplaceAll(strings.Join(rows, ""), `"ClientId":`, ""); got != "0102" {
		t.Errorf("the rows are %s", got)
	}
	if !strings.Contains(page, `with \"‹b›＆\" (line 1) at 1..2`) || !strings.Contains(page, `"rank 1: start"`) ||
		!strings.Contains(page, "2 given, 0 taken") {
		t.Error("a description is missing")
	}
}

func TestTheFigureIsOfTheFaultsOfTimingIfThereAreAny(t *testing.T) {
	const wrong, early = "0 start r%d =1; 0 finish r%[1]d =2;", "0 start r%d =1 @3..4; 0 finish r%[1]d =1 @1..2;"
	for want, rounds := range [][]string{{wrong, wrong}, {wrong, early, early, wrong}} {
		events := ""
		for round, format := range rounds {
			events += fmt.Sprintf(format, round)
		}
		_, figures := linearizability.Check(context.Background(), tracetest.Of(model.Reduce, 1, model.Round(len(rounds)), events))
		marked := slices.DeleteFunc(figures[spec.LinearRound].Sequence, func(m spec.Moment) bool { return !m.Fault })
		if len(marked) != 2*(want+1) || !strings.Contains(marked[0].Label, fmt.Sprint("round ", want)) {
			t.Errorf("%s marks %v", events, marked)
		}
	}
}

func TestLaws(t *testing.T) {
	got := [][]spec.Law{linearizability.Laws(model.Scatter), linearizability.Laws(model.Gather)}
	if !reflect.DeepEqual(got, [][]spec.Law{{spec.LinearLog, spec.LinearLink}, {spec.LinearRound, spec.LinearLink}}) {
		t.Error(got)
	}
}
