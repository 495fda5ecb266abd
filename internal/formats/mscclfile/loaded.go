package mscclfile

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model/program"
)

// This file turns the steps as they are written into the steps that the runtimes load. All three do the same:
//
//   - A nop is no step. Its dependency goes to the next step, and is lost if there is none.
//   - A run of re steps into one place becomes one step, which has the cnt of the last.
//   - A step with cnt 0 neither sends nor receives.
//   - A step is published under a number that the runtime counts for itself. It never looks at s.

const (
	// fusionBreak is the one re step of a thread block, counted from 1, after which the parsers end a run.
	fusionBreak = 16
	// surprisesKept is how many surprises of a file are spelt out.
	surprisesKept = 3
)

func (r *mscclReader) surprisef(step *program.Step, format string, args ...any) {
	if len(r.file.Surprises) < surprisesKept {
		r.file.Surprises = append(r.file.Surprises, fmt.Sprintf("line %d ", step.Line)+fmt.Sprintf(format, args...))
	}
}

// loadedThread is a thread block as the runtimes run it. Each step keeps its position.
type loadedThread struct {
	steps program.Thread
	// numbers holds the runtime's count at each step. It never falls.
	numbers []int32
	// uncounted is the first step that the runtime does not count, or nil.
	uncounted *program.Step
}

// load returns the thread blocks of one rank as the runtimes run them.
func (r *mscclReader) load(written []program.Thread) []program.Thread {
	loaded := make([]loadedThread, len(written))
	for id, steps := range written {
		loaded[id].steps = slices.Clone(steps)
		r.fuse(&loaded[id])
		r.dropIdleWork(loaded[id].steps)
	}
	for id := range loaded {
		for i := range written[id] {
			r.redirect(loaded, id, i)
		}
	}
	threads := make([]program.Thread, len(loaded))
	for id := range loaded {
		threads[id] = loaded[id].steps
	}
	return threads
}

// fuse gives each run of re steps its last count, and numbers the steps.
func (r *mscclReader) fuse(t *loadedThread) {
	counted := slices.Repeat([]bool{true}, len(t.steps))
	var run []int
	endRun := func() {
		for k, i := range run {
			step := &t.steps[i]
			last := &t.steps[run[len(run)-1]]
			if step.Count != last.Count {
				r.surprisef(step, "has cnt %d, but the runtimes fuse it with the re of line %d and keep only that step's cnt, %d",
					step.Count, last.Line, last.Count)
				step.Count = last.Count
			}
			counted[i] = k == 0 || last.Count > 0
		}
		run = run[:0]
	}
	reductions := 0
	for i := range t.steps {
		step := &t.steps[i]
		if step.Kind == program.Nop {
			counted[i] = step.After != nil
			continue
		}
		if len(run) > 0 && !continues(&t.steps[run[0]], step) {
			endRun()
		}
		if step.Kind == program.Combine {
			run = append(run, i)
			reductions++
		}
		if !step.Unpublished || step.Kind == program.Combine && reductions == fusionBreak {
			endRun()
		}
	}
	endRun()
	t.number(counted)
}

func continues(first, step *program.Step) bool {
	return step.Kind == program.Combine && step.After == nil && step.Dst == first.Dst && step.Src.Buffer == first.Src.Buffer
}

func (t *loadedThread) number(counted []bool) {
	t.numbers = make([]int32, len(counted))
	number := int32(-1)
	for i := range counted {
		if counted[i] {
			number++
		} else if t.uncounted == nil {
			t.uncounted = &t.steps[i]
		}
		t.numbers[i] = number
	}
}

// dropIdleWork takes out the waits of the nops that end a thread block, and the messages of no chunks.
func (r *mscclReader) dropIdleWork(steps program.Thread) {
	for i := len(steps) - 1; i >= 0 && steps[i].Kind == program.Nop; i-- {
		if steps[i].After != nil {
			r.surprisef(&steps[i], "is a nop with no step after it, so the runtimes do not wait")
			steps[i].After = nil
		}
	}
	for i := range steps {
		step := &steps[i]
		if step.Count == 0 && (step.Kind.Sends() || step.Kind.Receives()) {
			r.surprisef(step, "has cnt 0, so the runtimes neither send nor receive")
			step.Kind = program.Nop
		}
	}
}

// redirect points the dependency of one step at the step that has the number which it waits for.
func (r *mscclReader) redirect(loaded []loadedThread, id, i int) {
	waiter := loaded[id].steps[i]
	if waiter.After == nil {
		return
	}
	on := waiter.After[0]
	other := &loaded[on.Thread]
	if other.numbers[on.Step] == on.Step {
		return
	}
	what := "nop without a dependency"
	if other.uncounted.Kind != program.Nop {
		what = "fused re of no chunks"
	}
	r.surprisef(&waiter, "waits for step %d of tb %d, but the runtimes do not count the %s at line %d, "+
		"and give that number to a later step or to none", on.Step, on.Thread, what, other.uncounted.Line)
	target, _ := slices.BinarySearch(other.numbers, on.Step)
	if target == len(other.steps) {
		name := fmt.Sprintf("tb %d beyond its last step", on.Thread)
		other.steps = append(other.steps, program.Step{Unpublished: true, Detail: &program.Detail{Name: name}})
	}
	loaded[id].steps[i].After = []program.Place{{Thread: on.Thread, Step: int32(target)}}
}
