package programs

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func eachRank(n int, thread func(r int) string) string {
	text := ""
	for r := range n {
		text += fmt.Sprintf("%d: %s\n", r, thread(r))
	}
	return text
}

// pairedAllGather runs rounds of r -> r+2 on five ranks, and then each group shares what it has.
func pairedAllGather(rounds int) *program.Program {
	return programOf(eachRank(5, func(r int) string {
		steps := fmt.Sprintf("i0 =o%d", r)
		for k := range rounds {
			steps += fmt.Sprintf("; o%d >%d; <%d =o%d", (r+3*k)%5, (r+2)%5, (r+3)%5, (r+3*k+3)%5)
		}
		for k := 0; k <= rounds && r < 4; k++ {
			steps += fmt.Sprintf("; o%d >%d t1; <%d =o%d t1", (r+3*k)%5, r^1, r^1, (r^1+3*k)%5)
		}
		return steps
	}), collectiveOn(model.AllGather, 5, 1))
}

// toAll has each of three ranks send its input to the others, and keep every input in scratch.
func toAll(op model.Op, then func(r int) string) *program.Program {
	return programOf(eachRank(3, func(r int) string {
		a, b := (r+1)%3, (r+2)%3
		return fmt.Sprintf("i0 =s%d; i0 >%d; i0 >%d; <%d =s%d; <%d =s%d; %s", r, a, b, a, a, b, b, then(r))
	}), collectiveOn(op, 3, 1))
}

func passing(arguments ...model.Arguments) *program.Program {
	p := &program.Program{}
	for rank, a := range arguments {
		a.Members = testkit.Must(model.RowMajor(len(arguments)))
		p.Ranks = append(p.Ranks, program.Process{Rank: model.Rank(rank), Arguments: []model.Arguments{a}})
	}
	return p
}

func counted(op model.Op, count int64, bits int) model.Arguments {
	return model.Arguments{Op: op, Send: model.Side{Count: count}, Receive: model.Side{Count: count}, IndexBits: bits}
}

type knownFault struct {
	name         string
	right, wrong *program.Program
	law          spec.Law
	kind         spec.Kind
	ranks        []model.Rank
}

// knownFaults are the kinds of fault in public bug reports against collective libraries.
func knownFaults() []knownFault {
	type ranks = []model.Rank
	cast6, cast4 := collectiveOn(model.Broadcast, 6, 1), collectiveOn(model.Broadcast, 4, 1)
	const groups = "1: <0 =o0 | 3: <2 =o0 | 0: i0 =o0; o0 >1; o0 >2"
	const intoOutput = "1: i0 >0 | 0: <1 =o0; +i0 =o0 swap"
	row := model.Call{Op: model.Broadcast, Members: testkit.Must(model.List(2, 3)), Root: 2, Count: 1}
	sum := model.Call{Op: model.Reduce, Members: testkit.Must(model.List(1, 2)), Root: 1, Count: 1}
	alone := model.Call{Op: model.Reduce, Members: testkit.Must(model.List(1)), Root: 1, Count: 1}
	reduce2, reduce3, cast2 := collectiveOn(model.Reduce, 2, 1), collectiveOn(model.Reduce, 3, 1), collectiveOn(model.Broadcast, 2, 6)
	pieces := model.Call{Op: model.Scatter, Members: cast4.Members, Counts: []int{2, 2, 1, 0}}
	const scatter = "1: <0 =o0 x2 | 2: <0 =o0 | 3: <0 =o0 x%d | 0: i0 =o0 x2; i2 >1 x2; i4 >2; i6 >3 x%[1]d"
	empty := model.Call{Op: model.AllToAll, Members: cast2.Members, Matrix: [][]int{{0, 0}, {1, 0}}}
	const reads = "0: i0 =o0; i1 >1 lend; <1 =o1%s | 1: i1 =o1; i0 >0 lend; <0 =o0%s"
	const twoCalls = "0: i0 =o0 x2; i0 >1 t5; i1 >1 t%d c1 | 1: <0 =o1 t%[1]d c1; <0 =o0 t5"
	one := collectiveOn(model.Broadcast, 2, 1)
	inOrder := func(int) string { return "s0 =o0; +s1 =o0; +s2 =o0" }
	return []knownFault{
		{"M1 the last group is skipped", programOf(groups+"; o0 >4 | 2: <0 =o0; o0 >3 | 4: <0 =o0; o0 >5 | 5: <4 =o0", cast6),
			programOf(groups+"| 2: <0 =o0; o0 >3", cast6), spec.DataResult, "undefined", ranks{4}},
		{"M2 the group size does not divide", pairedAllGather(4), pairedAllGather(1), spec.DataResult, "undefined", ranks{0}},
		{"M3 the tail belongs to no piece", programOf("0: i0 =o0 | 0: i1 =o1 x2", collectiveOn(model.Reduce, 1, 3)),
			programOf("0: i0 =o0 | 0: i1 =o1", collectiveOn(model.Reduce, 1, 3)), spec.DataResult, "undefined", ranks{0}},
		{"D1 the message returns to its group", programOf(groups+"| 2: <0 =o0; o0 >3", cast4),
			programOf(groups+"| 2: <0 =o0; o0 >3; o0 >1", cast4), spec.ProgramLeftover, "left-over", ranks{2, 1}},
		{"D2 an in-place receive", programOf(intoOutput, reduce2), inPlace(programOf(intoOutput, reduce2)),
			spec.DataResult, "doubled", ranks{0}},
		{"W1 a slice as the whole", programOf("2: i0 =o0; i0 >3 | 3: <2 =o0", row),
			programOf("2: i0 >0; i0 >1 | 0: <2 =o0 | 1: <2 =o0", row), spec.ProgramBounds, "no-buffer", ranks{0}},
		{"W2 two numberings of the root", programOf("2: i0 >1 | 1: <2 +i0 =o0", sum),
			programOf("1: i0 >2 | 2: <1 +i0 =o0", sum), spec.ProgramBounds, "no-buffer", ranks{2}},
		{"W2 in a group of one", programOf("1: i0 =o0", alone), programOf("1: i0 =s0", alone), spec.DataResult, "undefined", ranks{1}},
		{"S1 blocks placed by device", toAll(model.AllGather, func(int) string { return "s0 =o0 x3" }),
			toAll(model.AllGather, func(int) string { return "s0 =o0; s2 =o1; s1 =o2" }), spec.DataResult, "misplaced", ranks{0}},
		{"O1 the child first", programOf("1: i0 >0 | 0: <1 +i0 =o0", reduce2),
			programOf("1: i0 >0 | 0: <1 +i0 =o0 swap", reduce2), spec.DataOrder, "out-of-order", ranks{0}},
		{"O2 a ring starts each chunk elsewhere",
			programOf("0: i0 >1 x3; <2 =o0 | 1: <0 +i0 >2 x3 swap; <2 =o0 | 2: <1 +i0 =s0 x3 swap; s0 >0; s1 >1; s2 =o0",
				collectiveOn(model.ReduceScatter, 3, 1)),
			programOf(eachRank(3, func(r int) string {
				return fmt.Sprintf("i%d >%d; <%[1]d +i%[2]d >%[2]d swap; <%[1]d +i%[3]d =o0 swap", (r+2)%3, (r+1)%3, r)
			}), collectiveOn(model.ReduceScatter, 3, 1)), spec.DataOrder, "out-of-order", ranks{0}},
		{"A1 each rank starts from its own", toAll(model.AllReduce, inOrder), toAll(model.AllReduce, func(r int) string {
			return []string{inOrder(0), "s1 =o0; +s0 =o0; +s2 =o0", "s2 =o0; +s0 =o0; +s1 =o0"}[r]
		}), spec.DataAgreement, "disagree", ranks{0, 2}},
		{"Z1 the ends cut differently", programOf("0: i0 =o0 x6; i0 >1 x3; i3 >1 x3 | 1: <0 =o0 x3; <0 =o3 x3", cast2),
			programOf("0: i0 =o0 x6; i0 >1 x2; i2 >1 x2; i4 >1 x2 | 1: <0 =o0 x3; <0 =o3 x3", cast2),
			spec.ProgramSizes, "too-short", ranks{1, 0}},
		{"Z1 with the roles swapped", programOf("0: i0 =o0 x6; i0 >1 x6 | 1: <0 =o0 x6", cast2),
			programOf("0: i0 =o0 x6; i0 >1 x3; i3 >1 x3 | 1: <0 =o0 x2; <0 =o2 x2; <0 =o4 x2", cast2),
			spec.ProgramSizes, "too-long", ranks{1, 0}},
		{"Z2 a piece starts past the end", programOf(fmt.Sprintf(scatter, 0), pieces), programOf(fmt.Sprintf(scatter, -1), pieces),
			spec.ProgramBounds, "negative-count", ranks{0}},
		{"V1 count times ranks", passing(counted(model.Gather, 1<<30, 64), counted(model.Gather, 1<<30, 64)),
			passing(counted(model.Gather, 1<<30, 32), counted(model.Gather, 1<<30, 32)), spec.CallWidth, "total", ranks{0}},
		{"K1 one end skips an empty message", programOf("0: i0 >1 x0; <1 =o0 | 1: i0 >0; <0 =o0 x0", empty),
			programOf("0: <1 =o0 | 1: i0 >0; <0 =o0 x0", empty), spec.ProgramDeadlock, "never-sent", ranks{1, 0}},
		{"K2 different collectives", passing(counted(model.AllReduce, 1, 0), counted(model.AllReduce, 1, 0)),
			passing(counted(model.AllReduce, 1, 0), counted(model.AllGather, 1, 0)), spec.CallSequence, "other-call", ranks{1, 0}},
		{"K2 as steps", programOf("0: i0 >1; <1 +i0 =o0 | 1: i0 >0; <0 +i0 =o0 swap", collectiveOn(model.AllReduce, 2, 1)),
			programOf("0: i0 >1; <1 +i0 =o0 | 1: i0 >0 t1; <0 =o0 t1", collectiveOn(model.AllReduce, 2, 1)),
			spec.ProgramDeadlock, "never-sent", ranks{0, 1}},
		{"R1 returns while a peer reads",
			programOf(fmt.Sprintf(reads, "; s0 >1 x0; <1 =s0 x0", "; s0 >0 x0; <0 =s0 x0"), collectiveOn(model.AllToAll, 2, 1)),
			programOf(fmt.Sprintf(reads, "; s0 >1 x0", "; <0 =s0 x0"), collectiveOn(model.AllToAll, 2, 1)),
			spec.ProgramRace, "returns-early", ranks{0}},
		{"T1 two operations share a tag", programOf(fmt.Sprintf(twoCalls, 4), one, one), programOf(fmt.Sprintf(twoCalls, 5), one, one),
			spec.ProgramMatching, "cross-talk", ranks{1, 0}},
		{"I1 a relay adds into its input", programOf("2: i0 >1 | 1: <2 +i0 =s0 >0 | 0: <1 +i0 =o0", reduce3),
			programOf("2: i0 >1 | 1: <2 +i0 =i0 >0 | 0: <1 +i0 =o0", reduce3), spec.DataInputKept, "overwritten", ranks{1}},
	}
}

func TestKnownFaultsInBothForms(t *testing.T) {
	for _, fault := range knownFaults() {
		t.Run(fault.name, func(t *testing.T) {
			var assume Assumptions
			if strings.HasPrefix(fault.name, "O") {
				if found := checkProgram(fault.wrong, assume).Findings; found != nil {
					t.Errorf("a sum does not mind the order, but: %v", found)
				}
				assume.Operator = spec.Ordered
			}
			if found := checkProgram(fault.right, assume).Findings; found != nil {
				t.Errorf("the right form fails: %v", found)
			}
			found := checkProgram(fault.wrong, assume).Findings
			if len(found) == 0 {
				t.Fatal("the wrong form holds")
			}
			if f := found[0]; f.Unsure || f.Law != fault.law || f.Kind != fault.kind || !slices.Equal(f.Ranks, fault.ranks) {
				t.Errorf("got %s %s %v: %v", f.Law, f.Kind, f.Ranks, found)
			}
			if !slices.Contains(Laws(fault.wrong, assume.Operator), fault.law) {
				t.Errorf("%s is not among the laws checked", fault.law)
			}
		})
	}
}
