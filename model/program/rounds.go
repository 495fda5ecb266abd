package program

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// frameSteps is how many steps Repeat adds to a thread in each round: one before its own, and one after.
const frameSteps = 2

// maxRepeatedSteps bounds the steps of all rounds together.
const maxRepeatedSteps = 1 << 25

// Repeat returns a program that runs p several times back to back, with no barrier and with the same scratch
// and flags. Messages about it name p's own steps and their rounds.
//
// In each round a rank's first thread starts with an [Enter] and ends with a [Return], which its other threads
// follow and precede. The result is for checking and exploring, and must not be changed or repeated again.
func (p *Program) Repeat(rounds int) (*Program, error) {
	if rounds < 1 || p.once != nil {
		return nil, errors.New("a program is repeated once, for one round or more")
	}
	layout, err := p.Layout()
	if err != nil {
		return nil, err
	}
	if rounds > maxRepeatedSteps/p.framedSteps() || rounds > MaxChunks/max(1, layout.Cells) {
		return nil, fmt.Errorf("%s are past a program's limit of %s steps or %s chunks",
			words.Count(rounds, "round"), words.Limit(maxRepeatedSteps), words.Limit(MaxChunks))
	}
	all := *p
	all.once = p
	all.rounds = rounds
	all.layout = layout
	all.Ranks = slices.Clone(p.Ranks)
	details := resolvedDetails{}
	for r := range all.Ranks {
		all.Ranks[r].Threads = repeatThreads(p.Ranks[r].Threads, rounds, details)
	}
	return &all, nil
}

// Rounds returns how many rounds [Program.Repeat] gave the program, or 0 if it did not make it.
func (p *Program) Rounds() int { return p.rounds }

func (p *Program) framedSteps() (steps int) {
	for _, process := range p.Ranks {
		steps += frameSteps * max(1, len(process.Threads))
		for _, thread := range process.Threads {
			steps += len(thread)
		}
	}
	return steps
}

func repeatThreads(once []Thread, rounds int, details resolvedDetails) []Thread {
	if len(once) == 0 {
		once = []Thread{nil}
	}
	returns := !waitsForEver(once)
	if !returns {
		rounds = 1 // and it gets no closing steps, which would release the dependency
	}
	threads := make([]Thread, len(once))
	for t, own := range once {
		thread := make(Thread, 0, rounds*(len(own)+frameSteps))
		for round := range rounds {
			frame := roundFrame{threads: once, round: round, details: details}
			thread = frame.appendSteps(append(thread, frame.opening(t)), own)
			if returns {
				thread = append(thread, frame.closing(t))
			}
		}
		threads[t] = thread
	}
	return threads
}

// waitsForEver reports whether some step depends on one that is never published.
func waitsForEver(threads []Thread) bool {
	for _, thread := range threads {
		for s := range thread {
			for _, on := range thread[s].After {
				if _, released := threads[on.Thread].Release(on.Step); !released {
					return true
				}
			}
		}
	}
	return false
}

// roundFrame writes one round of one rank.
type roundFrame struct {
	threads []Thread
	round   int
	details resolvedDetails
}

// place returns where a step of a thread is in this round. Step -1 is the opening.
func (f roundFrame) place(thread, step int) Place {
	return Place{int32(thread), int32(f.round*(len(f.threads[thread])+frameSteps) + 1 + step)}
}

func (f roundFrame) opening(thread int) Step {
	if thread > 0 {
		return Step{Kind: Nop, After: []Place{f.place(0, -1)}}
	}
	return Step{Kind: Enter, Detail: &Detail{round: f.round}}
}

func (f roundFrame) closing(thread int) Step {
	if thread > 0 {
		return Step{Kind: Nop}
	}
	step := Step{Kind: Return, Detail: &Detail{round: f.round}}
	for other := 1; other < len(f.threads); other++ {
		step.After = append(step.After, f.place(other, len(f.threads[other])))
	}
	return step
}

func (f roundFrame) appendSteps(thread, own Thread) Thread {
	start := len(thread)
	thread = append(thread, own...)
	var stated, resolved *Detail
	for s := start; s < len(thread); s++ {
		step := &thread[s]
		if len(step.After) > 0 {
			step.After = slices.Clone(step.After)
		}
		for i, on := range step.After {
			step.After[i] = f.place(int(on.Thread), int(on.Step))
		}
		if step.Detail == nil {
			continue
		}
		if step.Detail != stated {
			stated = step.Detail
			resolved = f.details.inRound(stated, f.round)
		}
		step.Src = inTurn(stated.Srcs, f.round, step.Src)
		step.Dst = inTurn(stated.Dsts, f.round, step.Dst)
		step.Detail = resolved
	}
	return thread
}

// resolvedDetails lets steps that share a detail share it in each round too.
type resolvedDetails map[detailInRound]*Detail

type detailInRound struct {
	stated *Detail
	round  int
}

func (known resolvedDetails) inRound(d *Detail, round int) *Detail {
	name := inTurn(d.Flag.Names, round, d.Flag.Name)
	value := inTurn(d.Flag.Values, round, d.Flag.Value) + int64(round)*d.Flag.PerRound
	if name == d.Flag.Name && value == d.Flag.Value {
		return d
	}
	resolved := known[detailInRound{d, round}]
	if resolved == nil {
		resolved = new(*d)
		resolved.Flag.Name = name
		resolved.Flag.Value = value
		known[detailInRound{d, round}] = resolved
	}
	return resolved
}

func inTurn[T any](turns []T, round int, always T) T {
	if len(turns) == 0 {
		return always
	}
	return turns[round%len(turns)]
}

// Origin returns a step as the user wrote it, and its round. For a step that [Program.Repeat] added, own is
// false and the step's number is -1 before the thread's own steps and their count after them.
func (p *Program) Origin(id StepID) (origin StepID, round int, own bool) {
	if p.once == nil {
		return id, 0, true
	}
	length := 0
	if threads := p.once.Ranks[id.Rank].Threads; len(threads) > 0 {
		length = len(threads[id.Thread])
	}
	round = int(id.Step) / (length + frameSteps)
	id.Step = id.Step%int32(length+frameSteps) - 1
	return id, round, id.Step >= 0 && int(id.Step) < length
}

// callerCells returns the cells of a rank's input and output together, from begin up to end.
func (l *Layout) callerCells(rank model.Index) (begin, end int) {
	buffers := &l.buffers[rank]
	return min(buffers[Input].start, buffers[Output].start), buffers[Scratch].start
}

// enter gives a rank the inputs of a round, and an output that nothing has written.
func (m *Machine[V]) enter(rank model.Index, round int) {
	if round == 0 {
		return // the machine starts that way
	}
	for slot := range m.Len(rank, Output) {
		m.set(rank, Output.At(slot), m.values.Undefined())
	}
	for slot := range m.Len(rank, Input) {
		m.set(rank, Input.At(slot), m.values.Input(model.Element{Rank: m.ranks[rank].Rank, Slot: slot, Round: round}))
	}
}

// keep copies a rank's input and output to the part of the memory that records the round.
func (m *Machine[V]) keep(rank model.Index, round int) {
	begin, end := m.callerCells(rank)
	for cell := begin; cell < end; cell++ {
		m.setCell(Cell((round+1)*m.Cells+cell), m.Memory[cell])
	}
}
