package program_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/transfers"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// numbers multiplies odd integers, or composes the maps x -> ax + b, which does not commute.
type numbers struct{ commute bool }

type number struct{ a, b uint32 }

func (n numbers) Input(e model.Element) number {
	a := uint32(e.Rank+1)*2654435761 ^ uint32(e.Slot+1)*40503<<7 | 1
	if n.commute {
		return number{a, 0}
	}
	return number{a, a>>9 + 1}
}
func (numbers) Undefined() number          { return number{} }
func (numbers) Identity() number           { return number{1, 0} }
func (numbers) Combine(l, r number) number { return number{l.a * r.a, l.a*r.b + l.b} }

// runPlainly gives each rank's only thread a turn until none can go on, and compares the outputs with the meaning.
func runPlainly(p *program.Program, values numbers) error {
	m := testkit.Must(program.NewMachine[number](p, values))
	next, queues, left := make([]int, len(p.Ranks)), map[[3]int][][]number{}, 0
	flags := map[string]int64{}
	for _, step := range p.Steps {
		left += 1 + map[bool]int{true: 1}[step.Kind.Sends()]
	}
	for before := -1; left != before; {
		before = left
		for r, process := range p.Ranks {
			for ; next[r] < len(process.Threads[0]); next[r], left = next[r]+1, left-1 {
				step := &process.Threads[0][next[r]]
				if !useFlag(flags, r, step) {
					break
				}
				var message []number
				if in := [3]int{int(step.From), r, int(step.Tag)}; step.Kind.Receives() {
					if len(queues[in]) == 0 || len(queues[in][0]) != step.Len() {
						break
					}
					message, queues[in], left = queues[in][0], queues[in][1:], left-1
				}
				if sent, out := m.Do(model.Index(r), step, message), [3]int{r, int(step.To), int(step.Tag)}; step.Kind.Sends() {
					queues[out] = append(queues[out], slices.Clone(sent))
				}
			}
		}
	}
	if left > 0 {
		return fmt.Errorf("%d steps and messages are left", left)
	}
	return compareOutputs(p, m, values)
}

// useFlag does what a step does with a flag, if anything, and reports false if the step must wait.
func useFlag(flags map[string]int64, rank int, step *program.Step) bool {
	flag := step.Flag()
	if flag == nil {
		return true
	}
	name := fmt.Sprint(step.To, flag.Name)
	if step.Kind == program.Wait {
		name = fmt.Sprint(rank, flag.Name)
		if !transfers.Admits(flag, flags[name]) {
			return false
		}
	}
	flags[name] = transfers.Apply(flag, flags[name])
	return true
}

func compareOutputs(p *program.Program, m *program.Machine[number], values numbers) error {
	for c, call := range p.Calls {
		meaning := testkit.Must(spec.NewMeaning(call))
		input := func(member model.Index, slot int) number {
			return values.Input(model.Element{Rank: call.Members.RankAt(member), Slot: m.Parts[c][member].Input + slot})
		}
		for member, part := range m.Parts[c] {
			for slot := range call.OutputLen(model.Index(member)) {
				want, defined := spec.Expected(meaning, model.Index(member), slot, input, values.Combine)
				if got := m.Get(part.Rank, program.Output.At(part.Output+slot)); defined && got != want {
					return fmt.Errorf("member %d, output %d is %v, not %v", member, slot, got, want)
				}
			}
		}
	}
	return nil
}

func callsFor(a program.Algorithm, n int) []model.Call {
	members := testkit.Must(model.NewTile(3, []int{n}, []int{2}))
	even := model.Call{Op: a.Op, Members: members, Root: members.RankAt(model.Index(n / 3)), Count: 2}
	uneven := even
	row := func(shift int) (counts []int) {
		for i := range n {
			counts = append(counts, (i+shift)%3)
		}
		return counts
	}
	switch {
	case a.Variable && a.Op.Blocked():
		uneven.Counts = row(1)
	case a.Variable:
		for i := range n {
			uneven.Matrix = append(uneven.Matrix, row(2*i))
		}
	case !a.Op.Pairwise():
		uneven.Count, uneven.Root = n+1, 3
	}
	return []model.Call{even, uneven}
}

func TestAlgorithmsOnNumbers(t *testing.T) {
	for _, a := range program.Algorithms() {
		for n := 1; n <= 33; n++ {
			for i, call := range callsFor(a, n) {
				a.Group = i * 3
				p, err := a.Program(call)
				if refused := a.PowerOfTwo && n&(n-1) != 0; refused && err != nil {
					continue
				} else if refused || err != nil {
					t.Fatalf("%s %s on %d: %v", a.Name, a.Op, n, err)
				}
				if (n+i)%2 == 0 && call.Matrix == nil {
					p.SetInPlace()
				}
				if err := runPlainly(p, numbers{commute: !a.RankOrder}); err != nil {
					t.Fatalf("%s %s on %d: %v", a.Name, a.Op, n, err)
				}
			}
		}
	}
	ring := testkit.Must(program.FindAlgorithm("RING", ""))
	if runPlainly(testkit.Must(ring.Program(callsFor(ring, 3)[0])), numbers{}) == nil {
		t.Error("a ring passes with an operator that does not commute")
	}
}

// The counts of messages and of chunks sent are what tells one algorithm from another.
func TestAlgorithmsSendWhatTheyAreKnownFor(t *testing.T) {
	var got []string
	for _, a := range program.Algorithms() {
		messages, chunks := 0, 0
		for _, step := range testkit.Must(a.Program(model.Call{Op: a.Op, Members: testkit.Must(model.RowMajor(8)), Count: 8})).Steps {
			if step.Kind.Sends() || step.Kind.OneSided() && step.Len() > 0 {
				messages, chunks = messages+1, chunks+step.Len()
			}
		}
		got = append(got, fmt.Sprint(messages, "/", chunks))
	}
	const want = "112/112 56/448 56/448 24/192 24/448 17/136 24/192 48/112 24/448 24/448 24/768 " +
		"7/56 7/56 7/96 7/96 56/448 112/504 56/448 14/112 14/528 64/512 128/128 56/448"
	if strings.Join(got, " ") != want {
		t.Error(got)
	}
}

func TestAlgorithmRefusals(t *testing.T) {
	for _, c := range []struct {
		name string
		call model.Call
		n    int
		want string
	}{
		{"star", model.Call{Op: model.Scan}, 2, "they are ring, recursive-doubling, halving-doubling, bruck, binomial, pairwise, hierarchy, one-shot, two-shot and packets"},
		{"bruck", model.Call{Op: model.Scan}, 2, "bruck does allgather and alltoall, not scan"},
		{"bruck", model.Call{Op: model.AllToAll, Matrix: [][]int{{1}}}, 1, "does not take variable counts"},
		{"ring", model.Call{Op: model.AllReduce, Whole: true}, 2, "chunk by chunk"},
		{"ring", model.Call{Op: model.AllReduce, Count: -1}, 2, "the count -1"},
		{"ring", model.Call{Op: model.AllReduce}, 2049, "past the limit"},
		{"binomial", model.Call{Op: model.Reduce}, 1<<16 + 1, "past the limit"},
		{"binomial", model.Call{Op: model.Reduce, Count: 1 << 26}, 2, "2^26 chunks"},
	} {
		a, err := program.FindAlgorithm(c.name, c.call.Op)
		c.call.Members = testkit.Must(model.RowMajor(c.n))
		if err == nil {
			_, err = a.Program(c.call)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestLoweredSchedulesOnNumbers(t *testing.T) {
	group := model.Group{Members: testkit.Must(model.RowMajor(6)), Down: model.Ranks(1)}
	outward := model.Schedule{Group: group, Entries: []model.Rank{0},
		Steps: []model.Step{{From: 0, To: 2}, {From: 0, To: 5}, {From: 2, To: 3}, {From: 2, To: 4}}}
	forest := model.Schedule{Group: group, Entries: []model.Rank{4, 0},
		Steps: []model.Step{{From: 4, To: 2}, {From: 0, To: 5}, {From: 0, To: 3}}}
	for _, op := range []model.Op{"", model.Scatter, model.AllReduce} {
		outward.Op, forest.Op = op, op
		for i, s := range []model.Schedule{outward, outward.Reverse(), forest, forest.Reverse()} {
			p := testkit.Must(program.Lower(s, program.Lowering{Rounds: i}))
			if err := runPlainly(p, numbers{commute: i > 1}); err != nil || len(p.Calls) != max(1, i) {
				t.Errorf("%s, form %d: %v", s.Op, i, err)
			}
		}
	}
	receives := ""
	for _, step := range testkit.Must(program.Lower(outward, program.Lowering{AnyOrder: true, Rounds: 2})).Ranks[1].Threads[0] {
		if step.Kind.Receives() {
			receives += fmt.Sprintf("%d:%d ", step.From, step.Tag)
		}
	}
	if receives != "-1:0 -1:0 0:1 -1:2 -1:2 0:3 " {
		t.Errorf("rank 2 receives from %s", receives)
	}
	for want, s := range map[string]model.Schedule{
		"no live root":      {Group: group},
		"is not a member":   {Group: group, Entries: []model.Rank{1}},
		"not a live member": {Group: group, Op: model.Scatter, Entries: []model.Rank{0}, Steps: []model.Step{{To: 1}}},
		"not a tree":        {Group: group, Op: model.Scatter, Entries: []model.Rank{0}, Steps: []model.Step{{}}},
		"past the limits":   {Group: model.Group{Members: testkit.Must(model.RowMajor(1<<20 + 1))}, Entries: []model.Rank{0}},
	} {
		if _, err := program.Lower(s, program.Lowering{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
