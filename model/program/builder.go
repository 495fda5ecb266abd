package program

import "github.com/tilecheck/tilecheck/model"

// Builder writes a program in terms of global ranks. Scratch is as large as the steps need.
type Builder struct {
	program   Program
	positions map[model.Rank]model.Index
}

// NewBuilder starts a program for the calls, with their members in order and no steps.
func NewBuilder(name string, calls ...model.Call) *Builder {
	b := &Builder{Program{Name: name, Calls: calls}, map[model.Rank]model.Index{}}
	for _, call := range calls {
		// One rank past the limit is enough for Build to refuse the program.
		for i := 0; call.Members != nil && i < min(call.Members.Len(), MaxRanks+1); i++ {
			b.Position(call.Members.RankAt(model.Index(i)))
		}
	}
	return b
}

// Position returns where a rank is in [Program.Ranks], and adds it if it is new.
func (b *Builder) Position(rank model.Rank) model.Index {
	position, ok := b.positions[rank]
	if !ok {
		position = model.Index(len(b.program.Ranks))
		b.positions[rank] = position
		b.program.Ranks = append(b.program.Ranks, Process{Rank: rank})
	}
	return position
}

// Thread adds a thread to a rank.
func (b *Builder) Thread(rank model.Rank) *ThreadBuilder {
	position := b.Position(rank)
	process := &b.program.Ranks[position]
	process.Threads = append(process.Threads, nil)
	return &ThreadBuilder{builder: b, rank: position, thread: int32(len(process.Threads) - 1)}
}

// Build returns the program, or why it cannot be run.
func (b *Builder) Build() (*Program, error) {
	for r, used := range b.program.ScratchUsed() {
		b.program.Ranks[r].Scratch = used
	}
	if err := b.program.Validate(); err != nil {
		return nil, err
	}
	return &b.program, nil
}

// AnyRank stands for [Any] as the rank to receive from, or as the peer of a flush or a fence.
const AnyRank model.Rank = -1

// ThreadBuilder appends steps to one thread. Each method returns the new step, whose other fields, such as
// Swap, Lend and After, may be set until the next step is added.
type ThreadBuilder struct {
	// Channel, Tag and Call go on every step that is added from now on.
	Channel Channel
	Tag     Tag
	Call    int32

	builder *Builder
	rank    model.Index
	thread  int32
}

func (t *ThreadBuilder) steps() *Thread { return &t.builder.program.Ranks[t.rank].Threads[t.thread] }

// Last returns the place of the latest step, for another thread's [Step.After].
func (t *ThreadBuilder) Last() Place { return Place{t.thread, int32(len(*t.steps()) - 1)} }

func (t *ThreadBuilder) add(step Step, count int) *Step {
	step.Count, step.Channel, step.Tag, step.Call = clamp(count), t.Channel, t.Tag, t.Call
	steps := t.steps()
	*steps = append(*steps, step)
	return &(*steps)[len(*steps)-1]
}

func (t *ThreadBuilder) peer(rank model.Rank) model.Index {
	if rank == AnyRank {
		return Any
	}
	return t.builder.Position(rank)
}

// Wait adds a step that only waits for steps of the rank's other threads.
func (t *ThreadBuilder) Wait(after ...Place) *Step { return t.add(Step{Kind: Nop, After: after}, 0) }

// Send sends count chunks from src.
func (t *ThreadBuilder) Send(to model.Rank, src Slot, count int) *Step {
	return t.add(Step{Kind: Send, To: t.peer(to), Src: src}, count)
}

// Receive receives count chunks into dst.
func (t *ThreadBuilder) Receive(from model.Rank, dst Slot, count int) *Step {
	return t.add(Step{Kind: Receive, From: t.peer(from), Dst: dst}, count)
}

// Copy sets dst to src.
func (t *ThreadBuilder) Copy(dst, src Slot, count int) *Step {
	return t.add(Step{Kind: Copy, Src: src, Dst: dst}, count)
}

// Combine sets dst to dst + src.
func (t *ThreadBuilder) Combine(dst, src Slot, count int) *Step {
	return t.add(Step{Kind: Combine, Src: src, Dst: dst}, count)
}

// Clear sets dst to the operator's identity, as a mask over padding does.
func (t *ThreadBuilder) Clear(dst Slot, count int) *Step {
	return t.add(Step{Kind: Clear, Dst: dst}, count)
}

// ReceiveCombine sets dst to src + the message.
func (t *ThreadBuilder) ReceiveCombine(from model.Rank, dst, src Slot, count int) *Step {
	return t.add(Step{Kind: ReceiveCombine, From: t.peer(from), Src: src, Dst: dst}, count)
}

// ReceiveSend receives into dst and passes the message on, as one step.
func (t *ThreadBuilder) ReceiveSend(from, to model.Rank, dst Slot, count int) *Step {
	return t.add(Step{Kind: ReceiveSend, From: t.peer(from), To: t.peer(to), Dst: dst}, count)
}

// ReceiveCombineSend sets dst to src + the message and sends that, as one step.
func (t *ThreadBuilder) ReceiveCombineSend(from, to model.Rank, dst, src Slot, count int) *Step {
	return t.add(Step{Kind: ReceiveCombineSend, From: t.peer(from), To: t.peer(to), Src: src, Dst: dst}, count)
}

// ReceiveCombineForward sends src + the message and keeps nothing, as one step.
func (t *ThreadBuilder) ReceiveCombineForward(from, to model.Rank, src Slot, count int) *Step {
	return t.add(Step{Kind: ReceiveCombineForward, From: t.peer(from), To: t.peer(to), Src: src}, count)
}
