package programs

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// programEdge is a program and all that is said of one law. An empty want means that the law holds.
type programEdge struct {
	name   string
	p      *program.Program
	assume Assumptions
	want   string
}

func checkProgramEdges(t *testing.T, law spec.Law, edges []programEdge) {
	t.Helper()
	for _, e := range edges {
		if got := checkProgram(e.p, e.assume).Findings.Against(law).String(); got != e.want {
			t.Errorf("%s:\n got %s\nwant %s", e.name, got, e.want)
		}
	}
}

func withoutData(text string) *program.Program {
	return programOf(text, collectiveOn(model.AllReduce, 1, 0))
}

func TestRacesAtTheEdges(t *testing.T) {
	free, rendezvous := Assumptions{}, Assumptions{Buffer: new(0)}
	loan := func(count int) *program.Program {
		return programOf(fmt.Sprintf("0: <1 =s0 x%d | 1: i0 >0 x%[1]d lend", count), collectiveOn(model.Reduce, 2, 1))
	}
	idle := loan(1)
	idle.Ranks[1].Threads = slices.Insert(idle.Ranks[1].Threads, 0, nil)
	const inTurn = "0: =s0; s0 >1 x0 | 0: s0 >1 x0 h1; =s0 | 1: <0 =s0 x0; <0 =s0 x0 h1"
	checkProgramEdges(t, spec.ProgramRace, []programEdge{
		{"two steps that share two chunks race once", withoutData("0: =s0 x2 | 0: =s0 x2"), free,
			"rank 0, scratch 0: rank 0 thread 1 step 0 writes it and rank 0 thread 0 step 0 writes it, in either order"},
		{"a read just past what the step writes", withoutData("0: s1 =s0 | 0: =s1"), free,
			"rank 0, scratch 1: rank 0 thread 1 step 0 writes it and rank 0 thread 0 step 0 reads it, in either order"},
		{"a send that ends only when its turn comes", withoutData(inTurn), rendezvous, ""},
		{"a loan in a rendezvous", loan(1), rendezvous, ""},
		{"a loan of nothing", loan(0), free, ""},
		{"an empty thread waits for no borrower", idle, free, "rank 1, input 0: rank 0 step 0 reads it, lent by " +
			"rank 1 thread 1 step 0, and rank 1 returns, which lets its caller write it, in either order"},
	})
}

func TestTheSearchForRacesStopsAtSixteen(t *testing.T) {
	for name, text := range map[string]string{
		"in one rank":   strings.Repeat("0: =s0 |", 20),
		"in many ranks": strings.Repeat(eachRank(20, func(int) string { return "=s0" }), 2),
	} {
		races := checkProgram(withoutData(text), Assumptions{}).Findings.Against(spec.ProgramRace)
		if len(races) != 3 || races[2].More != 13 {
			t.Errorf("%s: %v", name, races)
		}
	}
}

func TestDeadlocksAtTheEdges(t *testing.T) {
	free, one := Assumptions{}, Assumptions{Buffer: new(1)}
	// Two threads of a rank send to rank 9, which has a thread ready for each of them.
	crowd := func(rank, sends int) string {
		return fmt.Sprintf("%d: s0 >9 x0 t1 | 9: <%[1]d =s0 x0 t1 | %[1]d: %[2]s | 9: %[3]s | ", rank,
			strings.Repeat("s0 >9 x0;", sends), strings.Repeat(fmt.Sprintf("<%d =s0 x0;", rank), sends))
	}
	busiest := func(rank int) string {
		return fmt.Sprintf("threads of rank %d compete for room in the connection to rank 9; "+
			"`tilecheck explore` tries every order", rank)
	}
	checkProgramEdges(t, spec.ProgramDeadlock, []programEdge{
		{"relays with nothing to pass on", withoutData("0: <1 =s0 >1 | 1: <0 =s0 >0"), free, "a cycle of waits: " +
			"rank 0 step 0 waits for a message from rank 1, rank 1 step 0 waits for a message from rank 0"},
		{"a relay that never runs is no rival", withoutData("0: s0 >1 x0 | 0: <2 =s0 >1 x0 | 1: <0 =s0 x0"), free,
			"rank 0 thread 1 step 0 waits for a message from rank 2, which never sends it"},
		{"taking any queued message would make room",
			withoutData("0: s0 >1 x0 t1; s0 >1 x0 t2; s0 >1 x0 t3; s0 >1 x0 h1 | 1: <0 =s0 x0 h1; <0 =s0 x0 t2"),
			Assumptions{Buffer: new(2)}, "a cycle of waits: rank 0 step 2 waits to send to rank 1 with tag 3, " +
				"rank 1 step 0 waits for a message from rank 0 on channel 1; it finishes if a connection holds 3 messages"},
		{"one crowded connection is busier", withoutData(crowd(1, 2) + crowd(2, 1)), one, busiest(1)},
		{"the other is busier", withoutData(crowd(1, 1) + crowd(2, 2)), one, busiest(2)},
		{"neither is, so the first used is named", withoutData(crowd(1, 1) + crowd(2, 1)), one, busiest(2)},
	})
}

func TestALongCycleKeepsTwoHundredWaits(t *testing.T) {
	p := withoutData(eachRank(201, func(r int) string { return fmt.Sprintf("<%d =s0; s0 >%d", (r+1)%201, (r+200)%201) }))
	if waits := checkProgram(p, Assumptions{}).Waits; len(waits) != 200 {
		t.Errorf("%d waits", len(waits))
	}
}

func TestLengthsFirstAtTheEdges(t *testing.T) {
	// Rank 1 has two lengths and then one chunk, for rank 0. The sum gives it one more chunk of input.
	sum := collectiveOn(model.AllReduce, 2, 1)
	trade := model.Call{Op: model.Exchange, Members: sum.Members, Matrix: [][]int{{0, 0}, {1, 0}}}
	const early = "rank 0 step 0 receives the block from rank 1 for rank 0 before it can know its length"
	checkProgramEdges(t, spec.ProgramLengthsFirst, []programEdge{
		{name: "the first length", p: programOf("1: i0 >0; i2 >0 | 0: <1 =o1; <1 =o2", trade)},
		{name: "a block of one chunk", p: programOf("1: i2 >0 | 0: <1 =o2", trade), want: early},
		{name: "after another call", p: programOf("1: i3 >0 c1 | 0: <1 =o3 c1", sum, trade), want: early},
		{name: "a chunk of the next call", p: programOf("1: i3 >0 | 0: <1 =s0", trade, sum)},
	})
}

func TestResultsAtTheEdges(t *testing.T) {
	const overtaken = "0: i0 =o0; i0 =s0; s0 >1; s0 >1; =s0; s0 >1 t1 | 1: <0 =s0 t1; <0 =s0; <0 =o0"
	sum := collectiveOn(model.Reduce, 1, 1)
	padded := model.Call{Op: model.Reduce, Members: sum.Members, Count: 2, Whole: true, Padding: []model.Element{{Slot: 1}}}
	checkProgramEdges(t, spec.DataResult, []programEdge{
		{name: "a message keeps what was sent", p: programOf(overtaken, collectiveOn(model.Broadcast, 2, 1))},
		{name: "padding in a second call", p: programOf("0: i0 =o0; i1 =o1; +i2 =o1", sum, padded),
			want: "rank 0, output 1: has r0[1] + r0[2], written by rank 0 step 2; r0[2] is padding"},
		{name: "a step that adds another chunk is not blamed",
			p:    programOf("1: i0 >0 | 0: i0 =o0; +i0 =o0; <1 +o0 =o0", collectiveOn(model.Reduce, 2, 1)),
			want: "rank 0, output 0: has r0[0] + r0[0] + r1[0]; r0[0] came twice, by rank 0 step 1"},
	})
	checkProgramEdges(t, spec.DataOrder, []programEdge{{"the first operand is in place",
		programOf("1: i0 >0 | 2: i0 >0 | 0: <2 +i0 =o0; <1 +o0 =o0", collectiveOn(model.Reduce, 3, 1)),
		Assumptions{Operator: spec.Ordered},
		"rank 0, output 0: has r0[0] + r2[0] + r1[0]; r2[0] comes before r1[0], against rank order"}})
}

func TestAgreementAtTheEdges(t *testing.T) {
	blank := collectiveOn(model.AllReduce, 2, 1)
	blank.Padding = []model.Element{{Rank: 0}, {Rank: 1}}
	// Each of two ranks gets all the chunks of both, and adds them up as it is told.
	both := func(count int, first, second string) *program.Program {
		call := collectiveOn(model.AllReduce, 2, count)
		call.Whole = true
		return programOf(fmt.Sprintf("0: i0 >1 x%d; i0 =s0 x%[1]d; <1 =s%[1]d x%[1]d; %s; s0 =o0 | "+
			"1: <0 =s0 x%[1]d; i0 >0 x%[1]d; i0 =s%[1]d x%[1]d; %[3]s; s0 =o0", count, first, second), call)
	}
	const halves, rest = "+s4 =s0 x4; ", "+s3 =s0; +s4 =s0"
	checkProgramEdges(t, spec.DataAgreement, []programEdge{
		{name: "a slot of only padding may hold anything", p: programOf("0: i0 =o0 | 1: i0 =o0", blank)},
		{name: "eight operands are spelt out",
			p: both(4, halves+"+s2 =s0 x2; +s1 =s0", halves+"+s1 =s0; +s3 =s2; +s2 =s0"),
			want: "rank 1, output 0: has ((r0[0] + r1[0]) + (r0[1] + r1[1])) + ((r0[2] + r1[2]) + (r0[3] + r1[3])), " +
				"but rank 0 has ((r0[0] + r1[0]) + (r0[2] + r1[2])) + ((r0[1] + r1[1]) + (r0[3] + r1[3])); " +
				"floating-point results can differ"},
		{name: "of ten, the first of the smallest parts that differ",
			p: both(5, "+s5 =s0 x5; +s1 =s0; +s2 =s0; "+rest, "+s6 =s0 x4; +s5 =s4; +s1 =s0; +s2 =s0; "+rest),
			want: "rank 1, output 0: computes r0[0] + r1[1], but rank 0 computes r0[0] + r1[0]; " +
				"floating-point results can differ"},
	})
}
