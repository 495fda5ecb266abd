package commands

import (
	"context"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// A programWalk puts a program's steps in an order in which they can run, without looking at data.
// Connections hold any number of messages, and steps that can never run are left out.
type programWalk struct {
	program *program.Program
	steps   []walkedStep
	// places holds, by rank and thread, where in steps each step that has run is.
	places [][][]int
	// inFlight holds the places of the sends that are not yet received.
	inFlight map[mailbox][]int
	// turns lists the ranks that may be able to go on, and queued says which those are.
	turns  []model.Index
	queued []bool
}

type walkedStep struct {
	id program.StepID
	// send is the place of the step whose message it takes, if it receives.
	send int
}

type mailbox struct {
	from, to model.Index
	channel  program.Channel
	tag      program.Tag
}

// walkProgram returns nil if a step receives from any rank, or once ctx is done.
func walkProgram(ctx context.Context, p *program.Program) *programWalk {
	for _, step := range p.Steps {
		if step.Kind.Receives() && step.From == program.Any {
			return nil
		}
	}
	w := &programWalk{program: p, inFlight: map[mailbox][]int{}, queued: make([]bool, len(p.Ranks))}
	for rank, process := range p.Ranks {
		w.places = append(w.places, make([][]int, len(process.Threads)))
		w.wake(model.Index(rank))
	}
	for len(w.turns) > 0 {
		if ctx.Err() != nil {
			return nil
		}
		rank := w.turns[0]
		w.turns, w.queued[rank] = w.turns[1:], false
		for thread := range w.places[rank] {
			w.tryNextStep(rank, thread)
		}
	}
	return w
}

func (w *programWalk) wake(rank model.Index) {
	if !w.queued[rank] {
		w.turns, w.queued[rank] = append(w.turns, rank), true
	}
}

func (w *programWalk) tryNextStep(rank model.Index, thread int) {
	done := w.places[rank][thread]
	if len(done) == len(w.program.Ranks[rank].Threads[thread]) {
		return
	}
	next := walkedStep{id: program.StepID{Rank: rank, Place: program.Place{Thread: int32(thread), Step: int32(len(done))}}}
	step := w.program.Step(next.id)
	if slices.ContainsFunc(step.After, func(on program.Place) bool { return w.releaseOf(rank, on) < 0 }) {
		return
	}
	if in := (mailbox{step.From, rank, step.Channel, step.Tag}); step.Kind.Receives() {
		waiting := w.inFlight[in]
		if len(waiting) == 0 {
			return
		}
		next.send, w.inFlight[in] = waiting[0], waiting[1:]
	}
	if out := (mailbox{rank, step.To, step.Channel, step.Tag}); step.Kind.Sends() {
		w.inFlight[out] = append(w.inFlight[out], len(w.steps))
		w.wake(step.To)
	}
	w.places[rank][thread], w.steps = append(done, len(w.steps)), append(w.steps, next)
	w.wake(rank)
}

// releaseOf returns the place of the step that released a dependency, or -1 if none has.
func (w *programWalk) releaseOf(rank model.Index, on program.Place) int {
	done := w.places[rank][on.Thread]
	if step, ok := w.program.Ranks[rank].Threads[on.Thread].Release(on.Step); ok && int(step) < len(done) {
		return done[step]
	}
	return -1
}

// causes returns the places of the steps that the one at a place had to wait for.
func (w *programWalk) causes(at int) (places []int) {
	id := w.steps[at].id
	step := w.program.Step(id)
	if step.Kind.Receives() {
		places = append(places, w.steps[at].send)
	}
	if id.Step > 0 {
		places = append(places, w.places[id.Rank][id.Thread][id.Step-1])
	}
	for _, on := range step.After {
		places = append(places, w.releaseOf(id.Rank, on))
	}
	return places
}
