package programs

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/calls"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

var rewriteReports = flag.Bool("rewrite-reports", false, "rewrite the expected reports in testdata")

func sameAsFile(t *testing.T, name, got string) {
	t.Helper()
	if *rewriteReports {
		if err := os.WriteFile("testdata/"+name, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want := strings.Split(string(testkit.Must(os.ReadFile("testdata/"+name))), "\n")
	for i, line := range strings.Split(got, "\n") {
		if i >= len(want) || line != want[i] {
			t.Fatalf("%s, line %d, is now:\n%s", name, i+1, line)
		}
	}
}

func findingsText(name string, findings spec.Findings) string {
	text := name + "\n"
	for _, f := range findings {
		if f.Unsure {
			text += fmt.Sprintf("  cannot tell %s and %d more (%s): %v\n", f.Law, len(f.Breaks), f.Kind, f)
		} else {
			text += fmt.Sprintf("  %s %s %v: %v\n", f.Law, f.Kind, f.Ranks, f)
		}
	}
	return text
}

// relayed orders two threads of rank 0, or fails to, through a long chain of other ranks that forks once.
func relayed(wait string) string {
	return "0: =s0; s0 >1 | 0: <80 =s1; =s0 | 81: =s0; s0 >40 | 40: <39 =s0; <81 =s1" + wait + "\n" +
		eachRank(81, func(r int) string {
			if r == 0 || r == 40 {
				return ""
			}
			return fmt.Sprintf("<%d =s0 >%d", r-1, (r+1)%81)
		})
}

func TestProgramReports(t *testing.T) {
	none, sum1, cast := collectiveOn(model.AllReduce, 1, 0), collectiveOn(model.Reduce, 1, 1), collectiveOn(model.Broadcast, 2, 1)
	trade := model.Call{Op: model.Exchange, Members: cast.Members, Matrix: [][]int{{0, 2}, {0, 0}}}
	const lengths = "0: i0 =o0; i1 >1; <1 =o1; i2 >1 x2 t1 | 1: i1 =o1; i0 >0; "
	padded := model.Call{Op: model.AllReduce, Members: cast.Members, Count: 2, Whole: true, Padding: []model.Element{{Rank: 1, Slot: 1}}}
	const sumOfAll = "0: i0 =s0; +i1 =s0; <1 +s0 =o0 >1 | 1: i1 =s0; %s +i0 =s0; s0 >0; <0 =o0"
	labelled := programOf(fmt.Sprintf(sumOfAll, ""), padded)
	labelled.Labels = map[model.Element]string{{Rank: 1, Slot: 1}: "row 5"}
	const twoLoans = "0: =s0 x2; s0 >1 lend; s1 >1; =s0 | 1: <0 =s0; <0 =s1"
	const twoTags = "0: s0 >1 x0 | 0: s0 >1 x0 t1 %s | 1: <0 =s0 x0; <0 =s0 x0 t1"
	const twoWildcards = "0: <* =s0 x0; s0 >2 x0; <* =s0 x0 | 1: s0 >0 x0 | 2: "
	ring := func(n int) *program.Program {
		return programOf(eachRank(n, func(r int) string { return fmt.Sprintf("<%d =s0; s0 >%d; s0 >9", (r+1)%n, (r+n-1)%n) })+"9: <0 =s0", none)
	}
	nine := func(r int) string {
		steps := "i0 =s0"
		for other := range 9 {
			steps += fmt.Sprintf("; i0 >%d; <%[1]d =s%[1]d", other)
		}
		first := r / 8
		steps += fmt.Sprintf("; s%d =o0", first)
		for other := 1; other < 9; other++ {
			steps += fmt.Sprintf("; +s%d =o0", (first+other)%9)
		}
		return steps
	}
	type example struct {
		name   string
		p      *program.Program
		assume Assumptions
	}
	free, room := Assumptions{}, func(n int) Assumptions { return Assumptions{Buffer: &n} }
	examples := []example{
		{"bounds", programOf("0: i0 =o0 x2; i-1 =s0; i0 =o3", sum1), free},
		{"unwritten operands", programOf("0: +i0 =s0; s1 =s2; s2 =o0", sum1), free},
		{"a lent chunk that nothing wrote", programOf("0: s0 >1 lend | 1: <0 =s0", none), free},
		{"doubled again and again", programOf("0: i0 =o0"+strings.Repeat("; +o0 =o0", 3), sum1), free},
		{"doubled past counting", programOf("0: i0 =o0"+strings.Repeat("; +o0 =o0", 70), sum1), free},
		{"a sum added twice", programOf("1: i0 >0 | 0: <1 +i0 =o0; +o0 =o0", collectiveOn(model.Reduce, 2, 1)), free},
		{"many missing", programOf("0: i0 =o0", collectiveOn(model.Reduce, 6, 1)), free},
		{"the identity as a result", programOf("0: =o0", sum1), free},
		{"padding masked", programOf(fmt.Sprintf(sumOfAll, "=s0;"), padded), free},
		{"padding let in", labelled, free},
		{"a large disagreement", programOf(eachRank(9, nine), collectiveOn(model.AllReduce, 9, 1)), free},
		{"the same with exact numbers", programOf(eachRank(9, nine), collectiveOn(model.AllReduce, 9, 1)), Assumptions{Operator: spec.Exact}},
		{"lengths first", programOf(lengths+"<0 =o0; <0 =o2 x2 t1", trade), free},
		{"lengths last", programOf(lengths+"<0 =o2 x2 t1; <0 =o0", trade), free},
		{"lengths in another thread", programOf(lengths+"<0 =o0 | 1: <0 =o2 x2 t1", trade), free},
		{"lengths with the data", programOf("0: i0 =o0; i1 >1 x3; <1 =o1 | 1: i1 =o1; i0 >0; <0 =s0 x3; s0 =o0; s1 =o2 x2", trade), free},
		{"a cycle of six, and a bystander", ring(6), free},
		{"a cycle of seven", ring(7), free},
		{"a cycle of dependencies", programOf("0: @1.0 | 0: @0.0", none), free},
		{"never published", programOf("0: quiet | 0: @0.0", none), free},
		{"published late", programOf("0: quiet; =s0 | 0: s0 =s1 @0.0", none), free},
		{"nobody sends", programOf("0: <* =s0 t2 h3", none), free},
		{"nobody receives a rendezvous", programOf("0: s0 >1 x0", none), room(0)},
		{"nobody receives at the end of a chain", programOf("0: s0 >1 x0 | 1: <0 =s0 >2 x0", none), room(0)},
		{"three before the first is taken", programOf("0: s0 >1 x0; s0 >1 x0; s0 >1 x0 t1 | 1: <0 =s0 x0 t1; <0 =s0 x0; <0 =s0 x0", none), room(2)},
		{"two writes", programOf("0: =s0 x2 | 0: =s1", none), free},
		{"a race through an alias", inPlace(programOf("0: i0 =s0 | 0: s1 =s1 x0; i0 =o0", sum1)), free},
		{"two readers and a writer", programOf("0: =s0; s0 =s1; s0 =s1 | 0: s0 =s2 @0.0 | 0: =s0 @1.0 @0.1", none), free},
		{"ordered from afar", programOf(relayed("; s1 >41"), none), free},
		{"not ordered from afar", programOf(relayed("")+"40: =s5; s5 >41", none), free},
		{"a loan that is overwritten", programOf(twoLoans, none), free},
		{"the same with room for one", programOf(twoLoans, none), room(1)},
		{"the same with room for two", programOf(twoLoans, none), room(2)},
		{"ordered by a rendezvous", programOf("0: =s0; <1 =s1 x0 | 0: <1 =s2 x0 h1; =s0 | 1: s0 >0 x0; s0 >0 x0 h1", none), room(0)},
		{"threads compete for room", programOf(fmt.Sprintf(twoTags, ""), none), room(1)},
		{"the same with room for both", programOf(fmt.Sprintf(twoTags, ""), none), room(2)},
		{"the same in a rendezvous", programOf(fmt.Sprintf(twoTags, ""), none), room(0)},
		{"the same in turn", programOf(fmt.Sprintf(twoTags, "@0.0"), none), room(1)},
		{"wildcards with one match each", programOf(twoWildcards+"<0 =s0 x0; s0 >0 x0", none), free},
		{"wildcards with two", programOf(twoWildcards+"s0 >0 x0; <0 =s0 x0", none), free},
		{"a wildcard and a message left", programOf("0: <* =s0 x0 | 1: s0 >0 x0 | 2: s0 >0 x0", none), free},
		{"rival sends", programOf("0: s0 >1 x0 | 0: s0 >1 x0 | 1: <0 =s0 x0; <0 =s0 x0", none), free},
		{"rival receives", programOf("0: s0 >1 x0; s0 >1 x0 | 1: <0 =s0 x0 | 1: <0 =s0 x0", none), free},
	}
	for _, fault := range knownFaults() {
		examples = append(examples, example{fault.name, fault.wrong, free})
	}
	text := ""
	for _, e := range examples {
		report := checkProgram(e.p, e.assume)
		name := fmt.Sprintf("%s: %d laws", e.name, len(Laws(e.p, e.assume.Operator)))
		if report.LeastBuffer != nil {
			name += fmt.Sprint(", least buffer ", *report.LeastBuffer)
		}
		text += findingsText(name, report.Findings)
		if len(report.Waits) > 0 {
			first := report.Waits[0]
			text += fmt.Sprintf("  %d waits, from {%d %d %s}\n", len(report.Waits), first.Rank, first.For, first.Label)
		}
	}
	sameAsFile(t, "program-reports.txt", text)
}

func TestProgramRefusesOrCannotTell(t *testing.T) {
	if found := checkProgram(splitRing(7), Assumptions{}).Findings; found != nil {
		t.Error(found)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if found := testkit.Must(Run(stopped, ringAllReduce(2), Assumptions{})).Findings; found.Verdict() != spec.Inconclusive {
		t.Errorf("an interrupted run gives %v", found)
	}
	if _, err := Run(t.Context(), ringAllReduce(2), Assumptions{Buffer: new(-1)}); err == nil {
		t.Error("a negative buffer is taken")
	}
	if _, err := Run(t.Context(), &program.Program{}, Assumptions{}); err == nil {
		t.Error("an empty program is taken")
	}
}

func TestCallReports(t *testing.T) {
	type list = []int64
	text := ""
	pair := func(name string, op model.Op, change func(a, b *model.Arguments)) {
		a, b := counted(op, 2, 8), counted(op, 2, 8)
		change(&a, &b)
		text += findingsText(name, checkProgram(passing(a, b), Assumptions{}).Findings)
	}
	for _, op := range model.Collectives() {
		pair(string(op)+", rank 1 expects 3", op, func(_, b *model.Arguments) { b.Receive.Count = 3 })
		pair(string(op)+", rank 1 sends 3", op, func(_, b *model.Arguments) { b.Send.Count = 3 })
		pair(string(op)+", 64 each", op, func(a, b *model.Arguments) { *a, *b = counted(op, 64, 8), counted(op, 64, 8) })
	}
	pair("another root", model.Reduce, func(_, b *model.Arguments) { b.Root = 1 })
	pair("a root outside", model.Reduce, func(a, _ *model.Arguments) { a.Root = 2 })
	pair("no root to disagree on", model.Scan, func(a, _ *model.Arguments) { a.Root = 2 })
	pair("negative", model.Scan, func(a, b *model.Arguments) { *a, *b = counted(a.Op, -1, 0), counted(a.Op, -1, 0) })
	gather := func(name string, counts, offsets list) {
		pair(name, model.Gather, func(a, b *model.Arguments) {
			a.Receive, b.Send = model.Side{Counts: counts, Offsets: offsets}, model.Side{Counts: counts}
		})
	}
	gather("blocks that touch, reversed", list{2, 3}, list{3, 0})
	gather("blocks that overlap", list{2, 3}, list{2, 0})
	gather("an empty block inside another", list{2, 0}, list{0, 1})
	gather("the largest total and offset", list{2, 125}, list{127, 0})
	gather("one more", list{2, 126}, list{128, 0})
	gather("a negative offset", list{2, 2}, list{-1, 0})
	gather("too few counts", list{2}, nil)
	pair("types", model.Broadcast, func(a, b *model.Arguments) {
		a.Send.Type, b.Receive.Type = model.ElementType{Name: "int", Width: 4, Order: "big"}, model.ElementType{Name: "long", Width: 8, Order: "little"}
	})
	pair("types partly stated", model.Broadcast, func(a, b *model.Arguments) {
		a.Send.Type, b.Receive.Type = model.ElementType{Name: "INT", Width: 4}, model.ElementType{Name: "int", Order: "little"}
	})
	on := func(ranks ...model.Rank) model.Arguments {
		return model.Arguments{Op: model.Scan, Members: testkit.Must(model.List(ranks...))}
	}
	tile := model.Arguments{Op: model.Scan, Members: testkit.Must(model.RowMajor(2))}
	type byRank = map[model.Rank][]model.Arguments
	text += findingsText("one group spelt two ways", calls.Compare(byRank{0: {on(0), tile, tile}, 1: {on(0, 1), tile}}))
	text += findingsText("a call too few", calls.Compare(byRank{0: {tile, tile}, 1: {tile}}))
	text += findingsText("groups in another order", calls.Compare(byRank{0: {tile, on(1, 0)}, 1: {on(1, 0), tile}}))
	text += findingsText("not a member", calls.Compare(byRank{2: {tile}}))
	sameAsFile(t, "call-reports.txt", text)
}
