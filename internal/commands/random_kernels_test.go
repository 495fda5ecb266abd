package commands

import (
	"math/rand/v2"
	"slices"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// randomOneSided strings together a few of the things that kernels do. Each is added to all its threads at once,
// so that most programs finish, and each may lack some of the order that it needs. The call promises what the
// outputs would hold if the things were done one after another, with a slip now and then.
func randomOneSided(seed uint64) (*program.Program, ProgramOptions) {
	k := kernel{dice: dice{rand.New(rand.NewPCG(seed, 1))}, signals: map[[2]int]int64{}, holds: map[chunk][]model.Element{}}
	ranks, options := 2+k.IntN(4)/3, ProgramOptions{Rounds: 1}
	if ranks == 2 && k.oneIn(3) {
		options.Rounds = 2
	}
	expect := make([][][]model.Element, ranks)
	b := program.NewBuilder("kernel", model.Call{Op: model.Custom, Members: testkit.Must(model.RowMajor(ranks)), Count: 1, Expect: expect})
	k.threads = make([][]*program.ThreadBuilder, ranks)
	for rank := range k.threads {
		k.threads[rank] = append(k.threads[rank], b.Thread(model.Rank(rank)))
		k.holds[chunk{rank, program.Input.At(0)}] = []model.Element{{Rank: model.Rank(rank)}}
	}
	if options.Rounds == 1 && k.oneIn(3) {
		k.threads[0] = append(k.threads[0], b.Thread(0))
	}
	k.relaxes, k.takes, k.sets, k.messages = k.oneIn(2), k.oneIn(3), k.oneIn(3), k.oneIn(6)
	k.careful = k.oneIn(2)
	if k.messages && k.oneIn(2) {
		options.Buffer = new(k.IntN(2))
	}
	for range 5 - ranks - options.Rounds + k.IntN(2) + k.IntN(4)/3 {
		from := k.IntN(ranks)
		k.handOver(from, (from+1+k.IntN(ranks*4)/5)%ranks)
	}
	for rank := range expect {
		expect[rank] = [][]model.Element{k.holds[chunk{rank, program.Output.At(0)}]}
		if k.oneIn(10) {
			expect[rank][0] = []model.Element{{Rank: model.Rank(k.IntN(ranks))}}
		}
	}
	p := testkit.Must(b.Build())
	for id, step := range p.Steps {
		if flag := step.Flag(); flag != nil && flag.Op != program.Add && flag.Op != program.Take {
			owner := step.To
			if step.Kind == program.Wait {
				owner = id.Rank
			}
			flag.PerRound = k.signals[[2]int{int(owner), int(flag.Name[0])}]
		}
	}
	return p, options
}

type kernel struct {
	dice
	threads [][]*program.ThreadBuilder
	// signals counts those to each flag of each rank.
	signals                        map[[2]int]int64
	relaxes, takes, sets, messages bool
	// careful kernels keep to a peer's scratch and make their puts blocking, so that many have no race.
	careful bool
	// holds is the operands that each chunk is meant to hold by now.
	holds map[chunk][]model.Element
}

type chunk struct {
	rank int
	program.Slot
}

func (k kernel) thread(rank int) *program.ThreadBuilder {
	return k.threads[rank][k.IntN(len(k.threads[rank]))]
}

// target picks a chunk of a rank for some rank's step to write.
func (k kernel) target(rank, by int) chunk {
	switch {
	case k.careful && rank != by || k.oneIn(3):
		return chunk{rank, program.Scratch.At(k.IntN(3) / 2)}
	case k.oneIn(8):
		return chunk{rank, program.Input.At(0)}
	}
	return chunk{rank, program.Output.At(0)}
}

// source picks a chunk to read, which has nearly always been written.
func (k kernel) source(rank, by int) chunk {
	for range 3 {
		if picked := k.target(rank, by); k.holds[picked] != nil || k.oneIn(24) {
			return picked
		}
	}
	return chunk{rank, program.Input.At(0)}
}

// route picks the two ends of a copy that one rank makes, and notes what it brings.
func (k kernel) route(by, from, to int) (dst, src program.Slot) {
	read, written := k.source(from, by), k.target(to, by)
	k.holds[written] = k.holds[read]
	return written.Slot, read.Slot
}

// access has a rank copy to or from a peer, or do nothing. It returns the step if that can carry a signal.
func (k kernel) access(t *program.ThreadBuilder, rank, peer int) (carrier *program.Step) {
	switch choice := k.IntN(8); {
	case choice == 0:
		dst, src := k.route(rank, rank, peer)
		carrier = t.Store(model.Rank(peer), dst, src, 1)
	case choice <= 3:
		dst, src := k.route(rank, rank, peer)
		carrier = t.Put(model.Rank(peer), dst, src, 1)
		carrier.Detail = &program.Detail{Blocking: k.careful || k.oneIn(2)}
	case k.careful && k.holds[chunk{peer, program.Scratch.At(0)}] == nil:
	case choice == 4:
		dst, src := k.route(rank, peer, rank)
		t.Load(model.Rank(peer), dst, src, 1)
	case choice == 5:
		dst, src := k.route(rank, peer, rank)
		t.Get(model.Rank(peer), dst, src, 1)
	}
	return carrier
}

// use has a rank copy a chunk of its own, or add it to another.
func (k kernel) use(t *program.ThreadBuilder, rank int) {
	read, written := k.source(rank, -1), k.target(rank, rank)
	if k.holds[read] != nil && k.holds[written] != nil && k.oneIn(2) {
		t.Combine(written.Slot, read.Slot, 1)
		k.holds[written] = slices.Concat(k.holds[written], k.holds[read])
		return
	}
	t.Copy(written.Slot, read.Slot, 1)
	k.holds[written] = k.holds[read]
}

// handOver has one rank touch memory and tell another, which waits and perhaps reads.
func (k kernel) handOver(from, to int) {
	sender, receiver, peer := k.thread(from), k.thread(to), model.Rank(to)
	copied := k.access(sender, from, to)
	name := "ab"[k.IntN(3)/2:][:1]
	key := [2]int{to, int(name[0])}
	signal := program.Flag{Name: name, Op: program.Add, Value: 1, Relaxed: k.relaxes && k.oneIn(2)}
	if k.sets && !k.oneIn(4) {
		signal.Op, signal.Value = program.Set, k.signals[key]+1
	}
	switch {
	case k.messages && k.oneIn(2):
		dst, src := k.route(from, from, to)
		sender.Send(peer, src, 1).Lend = k.oneIn(4)
		receiver.Receive(model.Rank(from), dst, 1)
		return
	case copied != nil && k.oneIn(3):
		copied.Detail = &program.Detail{Flag: signal, Blocking: copied.Detail != nil && copied.Detail.Blocking}
	default:
		k.orderThenSignal(from, sender, peer, signal)
	}
	k.signals[key]++
	wait := program.Flag{Name: name, Op: program.AtLeast, Value: k.signals[key], Relaxed: k.relaxes && k.oneIn(4)}
	if k.takes {
		wait.Op, wait.Value = program.Take, 1
	} else if k.oneIn(4) {
		wait.Op = program.Equals
	}
	if !k.oneIn(8) {
		receiver.Await(wait)
	}
	if !k.oneIn(3) {
		k.use(receiver, to)
	}
}

func (k kernel) orderThenSignal(from int, sender *program.ThreadBuilder, peer model.Rank, signal program.Flag) {
	if last := sender.Last(); last.Step >= 0 && len(k.threads[from]) > 1 && k.oneIn(2) {
		sender = k.thread(from)
		sender.Wait(last)
	}
	switch covered := []model.Rank{peer, program.AnyRank}[k.IntN(2)]; k.IntN(5) {
	case 0, 1:
		sender.Fence(covered)
	case 2, 3:
		sender.Flush(covered)
	}
	sender.Signal(peer, signal)
}
