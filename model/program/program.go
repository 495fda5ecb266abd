package program

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Program is the code of every rank, and the calls that it claims to carry out.
type Program struct {
	Name string
	// Calls is usually one call. With more, a rank's input is the inputs of the calls that it is a
	// member of, one after another, and so is its output.
	Calls []model.Call
	// Ranks holds every member of a call, and may hold other ranks, which have only scratch.
	Ranks []Process
	// Labels gives input chunks the user's own names, for messages.
	Labels map[model.Element]string
	// ThreadNoun is what messages call a thread, such as "tb". Empty means "thread".
	ThreadNoun string
	// Naming, if set, is what messages call threads and chunks.
	Naming Naming
	// ChunkBytes and MessageBits, if both are above 0, demand that the bytes that one step moves between ranks fit
	// a signed integer of that width.
	ChunkBytes  int64
	MessageBits int

	// once is the program that Repeat made this one from, if it did, and layout is that of both.
	once   *Program
	layout *Layout
	rounds int
}

// Process is one rank's part of a program.
type Process struct {
	Rank model.Rank
	// Scratch is the number of chunks of scratch.
	Scratch int
	// InPlace makes input chunk j the same memory as output chunk j+Shift. Shift may be negative.
	InPlace bool
	Shift   int
	Threads []Thread
	// Arguments, if given, is what the rank itself passes to each of its calls, in order.
	Arguments []model.Arguments
}

// StepID names a step of a program.
type StepID struct {
	Rank model.Index
	Place
}

// Step returns the step that id names.
func (p *Program) Step(id StepID) *Step { return &p.Ranks[id.Rank].Threads[id.Thread][id.Step] }

// Where names a step in the user's terms: "rank 3 thread 1 step 2 (line 40)".
func (p *Program) Where(id StepID) string {
	process, step := &p.Ranks[id.Rank], p.Step(id)
	origin, round, own := p.Origin(id)
	text := fmt.Sprintf("rank %d", process.Rank)
	thread := ""
	if p.Naming != nil {
		thread = " " + p.Naming.Thread(id.Rank, int(id.Thread))
	} else if p.ThreadNoun != "" || len(process.Threads) > 1 {
		thread = fmt.Sprintf(" %s %d", cmp.Or(p.ThreadNoun, "thread"), id.Thread)
	}
	switch {
	case step.Kind == Enter:
		text += "'s entry"
	case step.Kind == Return:
		text += "'s return"
	case !own && origin.Step < 0:
		text = "the start of " + text + thread
	case !own:
		text = "the end of " + text + thread
	case step.Detail != nil && step.Detail.Name != "":
		text += " " + step.Detail.Name
	default:
		text += fmt.Sprintf("%s step %d", thread, origin.Step)
	}
	if step.Detail != nil && step.Detail.At != "" {
		text += " (" + words.Printable(step.Detail.At) + ")"
	} else if step.Line > 0 {
		text += fmt.Sprintf(" (line %d)", step.Line)
	}
	if p.rounds > 1 {
		text += fmt.Sprintf(" in round %d", round)
	}
	return text
}

// Steps yields every step, rank by rank and thread by thread. Use it as `for id, step := range p.Steps`.
func (p *Program) Steps(yield func(StepID, *Step) bool) {
	for r := range p.Ranks {
		for t, thread := range p.Ranks[r].Threads {
			for s := range thread {
				if !yield(StepID{model.Index(r), Place{int32(t), int32(s)}}, &thread[s]) {
					return
				}
			}
		}
	}
}

// SetInPlace overlaps every member's input and output as MPI and NCCL do: the smaller buffer is the
// member's own block of the larger. It is for a program of one valid call.
func (p *Program) SetInPlace() {
	call := p.Calls[0]
	for r := range p.Ranks {
		process := &p.Ranks[r]
		member, ok := call.Members.IndexOf(process.Rank)
		process.InPlace, process.Shift = ok, 0
		if !ok || call.InputLen(member) == 0 || call.OutputLen(member) == 0 {
			continue
		}
		switch row := collective.Of(call.Op); {
		case row.Output.Blocks == collective.Each:
			process.Shift = call.BlockStart(member)
		case row.Input.Blocks == collective.Each:
			process.Shift = -call.BlockStart(member)
		}
	}
}

// The limits on a program.
const (
	MaxRanks = 1 << 20
	// MaxChunks bounds the chunks in all ranks' buffers together, and the chunks that all steps move.
	MaxChunks = 1 << 26
)

// Validate refuses what cannot be run at all. An access out of bounds or a negative count in a step is
// not refused: it is a fault for a checker to report.
func (p *Program) Validate() error {
	_, err := p.Layout()
	return err
}

func (p *Program) validateSteps() error {
	moved := 0
	for id, step := range p.Steps {
		if err := p.validateStep(&p.Ranks[id.Rank], step); err != nil {
			return fmt.Errorf("%s: %w", p.Where(id), err)
		}
		moved += step.Len()
		if moved > MaxChunks {
			return fmt.Errorf("%s: the steps move more than the limit of %s chunks", p.Where(id), words.Limit(MaxChunks))
		}
	}
	return nil
}

func (p *Program) validateStep(process *Process, step *Step) error {
	outside := func(peer model.Index) bool { return peer < 0 || int(peer) >= len(p.Ranks) }
	switch {
	case step.Kind >= kinds || step.Src.Buffer > Scratch || step.Dst.Buffer > Scratch:
		return errors.New("there is no such kind of step or buffer")
	case step.Kind >= Enter && p.once == nil:
		return errors.New("a program has no steps of its own to enter or return")
	case step.Kind.OneSided() && (step.Kind.HasFrom() && outside(step.From) || step.Kind.HasTo() && outside(step.To) &&
		(step.To != Any || step.Kind != Flush && step.Kind != Fence)):
		return errors.New("its peer is not one rank of the program")
	case step.Kind.Sends() && outside(step.To):
		return errors.New("it sends to a rank that the program does not have")
	case step.Kind.Receives() && step.From != Any && outside(step.From):
		return errors.New("it receives from a rank that the program does not have")
	case step.Lend && step.Kind != Send:
		return errors.New("only a plain send can lend its buffer")
	case step.Call < 0 || int(step.Call) >= len(p.Calls):
		return fmt.Errorf("there is no call %d", step.Call)
	}
	for _, on := range step.After {
		if on.Thread < 0 || int(on.Thread) >= len(process.Threads) ||
			on.Step < 0 || int(on.Step) >= len(process.Threads[on.Thread]) {
			return fmt.Errorf("it waits for step %d of thread %d, which the rank does not have", on.Step, on.Thread)
		}
	}
	if step.Detail == nil && !step.Kind.OneSided() {
		return nil
	}
	return step.validateDetail()
}
