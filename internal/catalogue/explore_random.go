package catalogue

import (
	"math/rand/v2"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// RandomExploration returns a program that is small enough to search with no reduction, and something to
// run it on. Half are trees, which are right until they are tampered with; the rest are tangles of steps.
func RandomExploration(seed uint64) (*program.Program, explore.Options) {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	o := explore.Options{Network: explore.Networks()[d.IntN(4)], Operator: spec.Operator(d.IntN(3))}
	if o.Network != explore.Rendezvous && d.oneIn(3) {
		o.Buffer = 1 + d.IntN(2)
	}
	if d.oneIn(2) {
		o.Operator = spec.Exact
	}
	for faults := []*int{&o.Crashes, &o.Drops, &o.Duplicates}; o.Crashes+o.Drops+o.Duplicates < 2 && d.oneIn(3); {
		*faults[d.IntN(3)]++
	}
	if d.oneIn(2) {
		return d.tangle(), o
	}
	p := d.tree()
	for d.oneIn(3) {
		d.tamper(p)
	}
	return p, o
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) slot() program.Slot {
	return []program.Slot{program.Output.At(0), program.Output.At(0), program.Input.At(0), program.Scratch.At(0)}[d.IntN(4)]
}

func ranksUpTo(count int) model.Members {
	tile, _ := model.RowMajor(count) // the count is small and positive
	return tile
}

// validProgram is for programs that are valid by construction.
func validProgram(p *program.Program, err error) *program.Program {
	if err != nil {
		panic(err)
	}
	return p
}

func (d dice) tree() *program.Program {
	ranks := 2 + d.IntN(3)
	s := model.Schedule{Group: model.Group{Members: ranksUpTo(ranks)}, Entries: []model.Rank{0}}
	for child := 1; child < ranks; child++ {
		s.Steps = append(s.Steps, model.Step{From: model.Rank(d.IntN(child) / (1 + d.IntN(2))), To: model.Rank(child)})
	}
	op := []model.Op{model.Broadcast, model.Gather, model.Reduce, model.Reduce, model.AllReduce}[d.IntN(5)]
	if op.Inward() {
		s = s.Reverse()
	}
	s.Op = op
	p := validProgram(program.Lower(s, program.Lowering{AnyOrder: !d.oneIn(4), Rounds: 1 + d.IntN(5-ranks)%2}))
	untagged := d.oneIn(2)
	for _, step := range p.Steps {
		if untagged {
			step.Tag %= 2
		}
	}
	return p
}

// tamper changes one step, or moves the end of a thread into a new one.
func (d dice) tamper(p *program.Program) {
	process := &p.Ranks[d.IntN(len(p.Ranks))]
	thread := process.Threads[0]
	at := d.IntN(len(thread))
	switch step := &thread[at]; d.IntN(6) {
	case 0:
		step.From = program.Any
	case 1:
		step.Lend = step.Kind == program.Send
	case 2:
		step.Tag ^= 1
	case 3:
		other := &thread[d.IntN(len(thread))]
		*step, *other = *other, *step
	default:
		if at == 0 || len(process.Threads) > 1 {
			return
		}
		process.Threads = []program.Thread{thread[:at], thread[at:]}
		if !d.oneIn(3) {
			step.After = []program.Place{{Step: int32(d.IntN(at))}}
		}
	}
}

// tangle adds both ends of each message together, so that most runs get somewhere.
func (d dice) tangle() *program.Program {
	ranks := 2 + d.IntN(2)
	b := program.NewBuilder("tangle", model.Call{Op: model.AllReduce, Members: ranksUpTo(ranks), Count: 1})
	t := tangle{dice: d, threads: make([][]*program.ThreadBuilder, ranks)}
	for rank := range t.threads {
		t.threads[rank] = append(t.threads[rank], b.Thread(model.Rank(rank)))
		t.threads[rank][0].Copy(program.Output.At(0), program.Input.At(0), 1)
		if d.oneIn(3) {
			t.threads[rank] = append(t.threads[rank], b.Thread(model.Rank(rank)))
		}
	}
	for range 2 + d.IntN(3) {
		t.message()
		if rank := t.rank(); d.oneIn(4) {
			t.maybeWait(rank, t.thread(rank, 0).Combine(d.slot(), d.slot(), 1))
		}
	}
	return validProgram(b.Build())
}

type tangle struct {
	dice
	threads [][]*program.ThreadBuilder
}

func (t tangle) rank() model.Rank { return model.Rank(t.IntN(len(t.threads))) }

func (t tangle) thread(rank model.Rank, tag program.Tag) *program.ThreadBuilder {
	thread := t.threads[rank][t.IntN(len(t.threads[rank]))]
	thread.Tag = tag
	return thread
}

func (t tangle) maybeWait(rank model.Rank, step *program.Step) {
	if last := t.threads[rank][t.IntN(len(t.threads[rank]))].Last(); last.Step > 0 && t.oneIn(3) {
		step.After = []program.Place{{Thread: last.Thread, Step: last.Step - int32(t.IntN(2))}}
	}
}

// message adds a send, perhaps a step that passes it on, and nearly always a receive.
func (t tangle) message() {
	from, to, tag := t.rank(), t.rank(), program.Tag(t.IntN(4)/3)
	send := t.thread(from, tag).Send(to, t.slot(), 1)
	send.Lend = t.oneIn(8)
	t.maybeWait(from, send)
	source := func() model.Rank {
		if t.oneIn(2) {
			return program.AnyRank
		}
		return from
	}
	if next, slot := t.rank(), t.slot(); t.oneIn(5) {
		t.thread(to, tag).ReceiveCombineSend(source(), next, slot, slot, 1)
		from, to = to, next
	}
	switch slot := t.slot(); t.IntN(12) {
	case 0:
	case 1, 2, 3:
		t.maybeWait(to, t.thread(to, tag).Receive(source(), slot, 1))
	default:
		t.maybeWait(to, t.thread(to, tag).ReceiveCombine(source(), slot, slot, 1))
	}
}
