package program_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// letters computes with strings: a rank's input is a, b, c and so on.
type letters struct{}

func (letters) Input(e model.Element) string { return string(rune('a' + e.Slot)) }
func (letters) Undefined() string            { return "?" }
func (letters) Identity() string             { return "0" }
func (letters) Combine(l, r string) string   { return l + r }

func oneRank() *program.Builder {
	return program.NewBuilder("one", model.Call{Op: model.Scan, Members: testkit.Must(model.List(7)), Count: 2})
}

func Example() {
	b := oneRank()
	thread := b.Thread(7)
	thread.Copy(program.Output.At(0), program.Input.At(0), 2)
	thread.Combine(program.Output.At(1), program.Input.At(0), 1)
	p, _ := b.Build()
	machine, _ := program.NewMachine[string](p, letters{})
	for id, step := range p.Steps {
		fmt.Println(p.Where(id), step.Kind, machine.Do(id.Rank, step, nil))
	}
	// Output:
	// rank 7 step 0 copy [a b]
	// rank 7 step 1 combine [ba]
}

func TestWhatEachStepDoes(t *testing.T) {
	type T = *program.ThreadBuilder
	in, out := program.Input.At(0), program.Output.At(0)
	// Each line is the kind, what the step computes, and then memory: output, input and scratch.
	for want, add := range map[string]func(T){
		"nop [] [? ? a b]":                          func(t T) { t.Wait().Count = 1 },
		"send [b ?] [? ? a b]":                      func(t T) { t.Send(7, in.Plus(1), 2) },
		"send [] [? ? a b]":                         func(t T) { t.Send(7, in, -1) },
		"send [?] [? ? a b]":                        func(t T) { t.Send(7, in.Plus(1<<32), 1) },
		"send [? ?] [? ? a b ? ? ?]":                func(t T) { t.Send(7, program.Scratch.At(1), 2) },
		"receive [x] [x ? a b]":                     func(t T) { t.Receive(program.AnyRank, out, 1) },
		"receive [x y] [y ? a b]":                   func(t T) { t.Receive(7, out.Plus(-1), 2) },
		"copy [a b] [? ? a a]":                      func(t T) { t.Copy(in.Plus(1), in, 2) },
		"combine [ba] [? ? ba b]":                   func(t T) { t.Combine(in, in.Plus(1), 1).Swap = true },
		"clear [0] [? ? a b ? 0]":                   func(t T) { t.Clear(program.Scratch.At(1), 1) },
		"receive-send [x y ?] [? ? a b x y ?]":      func(t T) { t.ReceiveSend(7, 7, program.Scratch.At(0), 3) },
		"receive-combine [ax by] [ax by a b]":       func(t T) { t.ReceiveCombine(7, out, in, 2) },
		"receive-combine-send [xa] [xa ? a b]":      func(t T) { t.ReceiveCombineSend(7, 7, out, in, 1).Swap = true },
		"receive-combine-forward [ax by] [? ? a b]": func(t T) { t.ReceiveCombineForward(7, 7, in, 2) },
	} {
		b := oneRank()
		thread := b.Thread(7)
		add(thread)
		p := testkit.Must(b.Build())
		m, step := testkit.Must(program.NewMachine[string](p, letters{})), p.Step(program.StepID{Place: thread.Last()})
		start, undo := fmt.Sprint(m.Memory), map[program.Cell]string{}
		m.OnWrite = func(cell program.Cell, before, _ string) { undo[cell] = before }
		if got := fmt.Sprint(step.Kind, m.Do(0, step, []string{"x", "y"}), m.Memory); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for cell, before := range undo {
			m.Memory[cell] = before
		}
		if fmt.Sprint(m.Memory) != start || step.Kind.Sends() != strings.Contains(strings.Replace(want, "forward", "send", 1), "send") {
			t.Errorf("%s: undone, memory is %v; it sends: %v", want, m.Memory, step.Kind.Sends())
		}
	}
}

func TestInPlaceOverlapsTheOwnBlock(t *testing.T) {
	for op, want := range map[model.Op]string{
		model.AllGather: "[a ? ? ? a b]", model.Gather: "[a ? a b]", model.ReduceScatter: "[a b c a b c]", model.Scatter: "[? a b c]",
	} {
		call := model.Call{Op: op, Members: testkit.Must(model.RowMajor(2)), Root: 1, Counts: []int{1, 2}}
		p := testkit.Must(program.NewBuilder("", call).Build())
		p.SetInPlace()
		m := testkit.Must(program.NewMachine[string](p, letters{}))
		own := map[model.Op]string{model.AllGather: "?", model.Gather: "?", model.ReduceScatter: "b", model.Scatter: "b"}[op]
		if fmt.Sprint(m.Memory) != want || m.Get(1, program.Output.At(0)) != own || m.Len(1, program.Output) != call.OutputLen(1) {
			t.Errorf("%s: %v", op, m.Memory)
		}
	}
}

func TestValidate(t *testing.T) {
	type P = *program.Program
	step := func(s program.Step) func(P) { return func(p P) { p.Ranks[0].Threads[1][0] = s } }
	shift := func(n int) func(P) { return func(p P) { p.Ranks[0].InPlace, p.Ranks[0].Shift = true, n } }
	after := func(thread, at int32) func(P) {
		return step(program.Step{After: []program.Place{{Thread: thread, Step: at}}})
	}
	scratch := func(n int) func(P) {
		return func(p P) {
			p.Ranks[0].Scratch = 1 << 40
			step(program.Step{Kind: program.Clear, Dst: program.Scratch.At(n - 1), Count: 1})(p)
		}
	}
	for want, changes := range map[string][]func(P){
		"<nil>": {shift(2), shift(-2), after(0, 0), scratch(1<<26 - 4), step(program.Step{Kind: program.Send, Count: 1 << 26})},
		"rank 7 thread 1 step 0 (line 1): there is no such kind": {step(program.Step{Kind: 99, Line: 1}),
			step(program.Step{Src: program.Slot{Buffer: 3}, Line: 1}), step(program.Step{Dst: program.Slot{Buffer: 3}, Line: 1})},
		"rank 7 tb 0 step 0: only a plain send": {func(p P) { p.ThreadNoun, p.Ranks[0].Threads[0][0].Lend = "tb", true }},
		"it sends to a rank":                    {step(program.Step{Kind: program.Send, To: 1}), step(program.Step{Kind: program.Send, To: -1})},
		"it receives from a rank":               {step(program.Step{Kind: program.Receive, From: 1})},
		"there is no call":                      {step(program.Step{Call: 1}), step(program.Step{Call: -1})},
		"which the rank does not have":          {after(2, 0), after(-1, 0), after(0, 1), after(0, -1)},
		"the steps move more":                   {step(program.Step{Kind: program.Send, Count: 1<<26 + 1})},
		"the buffers hold more":                 {scratch(1<<26 - 3), func(p P) { p.Calls[0].Count = 1<<25 + 1 }},
		"do not overlap":                        {shift(3), shift(-3)},
		"-1 chunks of scratch":                  {func(p P) { p.Ranks[0].Scratch = -1 }},
		"has no call":                           {func(p P) { p.Calls = nil }},
		"twice":                                 {func(p P) { p.Ranks = append(p.Ranks, p.Ranks[0]) }},
		"is not in the program":                 {func(p P) { p.Ranks[0].Rank = 0 }},
	} {
		for i, change := range changes {
			b := oneRank()
			b.Thread(7).Wait()
			b.Thread(7).Wait()
			p := testkit.Must(b.Build())
			change(p)
			if !strings.Contains(fmt.Sprint(p.Validate()), want) {
				t.Errorf("change %d gives %v, want %q", i, p.Validate(), want)
			}
		}
	}
}

func TestRelease(t *testing.T) {
	thread := program.Thread{{Unpublished: true}, {}, {Unpublished: true}}
	if got := fmt.Sprint(thread.Release(0)) + fmt.Sprint(thread.Release(2)) + program.Output.At(3).String(); got != "1 true0 falseoutput 3" {
		t.Error(got)
	}
}
