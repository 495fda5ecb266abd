package commands

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// randomPrograms is how many programs a test tries: all of some number in CI, and otherwise a few of them.
func randomPrograms(all uint64) uint64 {
	if os.Getenv("TILECHECK_CI") != "" {
		return all
	}
	return all / 20
}

// agreement compares `check`, the reduced search and a plain search, and counts what it has seen.
type agreement map[string]int

func (seen agreement) compare(t *testing.T, seed uint64, p *program.Program, options ProgramOptions) {
	t.Helper()
	fail := func(format string, args ...any) {
		var text bytes.Buffer
		_ = programfile.Write(&text, p)
		t.Logf("seed %d, %d rounds, %v, buffer %v: %s", seed, options.Rounds, options.Operator, options.Buffer, &text)
		t.Fatalf(format, args...)
	}
	m := explore.Program{Program: p}
	if options.Rounds > 1 {
		m.Program = testkit.Must(p.Repeat(options.Rounds))
	}
	o := explore.Options{Operator: options.Operator, Off: []explore.Reduction{explore.OneRun}}
	if options.Buffer != nil && *options.Buffer == 0 {
		o.Network = explore.Rendezvous
	} else if options.Buffer != nil {
		o.Buffer = *options.Buffer
	}
	if differences := testkit.Must(explore.CrossCheck(t.Context(), m, o)); len(differences) > 0 {
		fail("the reduced and the plain search differ: %v", differences)
	}
	if programs.IsOneSided(p) { // most read unwritten scratch, and to shorten that run would double the test's time
		o.Laws = testkit.Must(spec.NewFilter("program/*", "data/contributions"))
	}
	searched, err := explore.Check(t.Context(), m, o)
	if err != nil {
		fail("%v", err)
	}
	checked := testkit.Must(Checker{Program: options}.checkProgram(t.Context(), files.Program{Program: p}, spec.Result{}))
	if spec.Overall(checked) == spec.Inconclusive {
		fail("check cannot tell: %+v", checked)
	}
	for _, got := range checked {
		at := slices.IndexFunc(searched, func(r spec.Result) bool { return r.Law == got.Law })
		if at < 0 {
			continue
		}
		want := searched[at]
		// Where there is a deadlock or a fault of size, the two differ in how much more they blame.
		lenient := spec.Overall(checked) == spec.Violated && got.Verdict == spec.Holds && got.Law == spec.DataDefined ||
			want.Verdict == spec.Inconclusive || got.Law == spec.ProgramLeftover && spec.Overall(searched) == spec.Violated
		if got.Verdict != spec.Inconclusive && got.Verdict != want.Verdict && !lenient {
			fail("%s: check says %s (%s), and the search %s (%s)", got.Law, got.Verdict, got.Message, want.Verdict, want.Message)
		}
		if got.States == nil {
			seen[string(got.Law)+" "+string(got.Verdict)]++
		} else if got.Law == spec.ProgramRace {
			seen["searched"]++
		}
	}
	seen[string(spec.Overall(checked))]++
}

func (seen agreement) demand(t *testing.T, outcomes ...string) {
	t.Log(seen)
	for _, outcome := range outcomes {
		if seen[outcome] < 5 {
			t.Errorf("too few programs gave %q", outcome)
		}
	}
}

func TestOneSidedProgramsAgree(t *testing.T) {
	seen := agreement{}
	for seed := range randomPrograms(10_000) {
		p, options := randomOneSided(seed)
		seen.compare(t, seed, p, options)
	}
	seen.demand(t, "holds", "searched", "program/no-race holds", "program/no-race violated", "program/no-deadlock violated")
}

func TestCheckDecidesTwoSidedProgramsAsTheExplorerDoes(t *testing.T) {
	seen := agreement{}
	for seed := range randomPrograms(4_000) {
		p, o := catalogue.RandomExploration(seed)
		options := ProgramOptions{Assumptions: programs.Assumptions{Operator: o.Operator}}
		if o.Network == explore.Rendezvous || o.Buffer > 0 {
			options.Buffer = &o.Buffer
		}
		if seed%8 == 0 && len(p.Ranks) == 2 {
			options.Rounds = 2
		}
		seen.compare(t, seed, p, options)
	}
	seen.demand(t, "holds", "violated", "program/no-race violated")
}

func TestGatheringsAgree(t *testing.T) {
	seen := agreement{}
	for seed := range randomPrograms(2_000) {
		d := dice{rand.New(rand.NewPCG(seed, 2))}
		seen.compare(t, seed, d.gathering(), ProgramOptions{Assumptions: programs.Assumptions{Operator: spec.Operator(d.IntN(3))}})
	}
	seen.demand(t, "holds", "violated", "searched", "data/contributions holds")
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// gathering is a star that receives from any rank, sums and perhaps answers, with a slip now and then.
func (d dice) gathering() *program.Program {
	in, out := program.Input.At(0), program.Output.At(0)
	ranks, op := 3+d.IntN(2), []model.Op{model.Reduce, model.AllReduce}[d.IntN(2)]
	b := program.NewBuilder("star", model.Call{Op: op, Members: testkit.Must(model.RowMajor(ranks)), Count: 1})
	root, atOnce := b.Thread(0), d.oneIn(2)
	slip := func(right program.Slot) program.Slot {
		if d.oneIn(12) {
			return []program.Slot{out, program.Scratch.At(1), program.Scratch.At(2)}[d.IntN(3)]
		}
		return right
	}
	root.Copy(out, in, 1)
	for i := 1; i < ranks; i++ {
		root.Receive(program.AnyRank, slip(program.Scratch.At(i)), 1)
		if atOnce {
			root.Combine(out, slip(program.Scratch.At(i)), 1)
		}
	}
	for i := 1; i < ranks && !atOnce; i++ {
		root.Combine(out, slip(program.Scratch.At(i)), 1)
	}
	for i := model.Rank(1); int(i) < ranks; i++ {
		leaf := b.Thread(i)
		leaf.Send(0, in, 1).Lend = d.oneIn(6)
		if op == model.AllReduce {
			root.Send(i, slip(out), 1)
			leaf.Receive(0, out, 1)
		}
		if d.oneIn(10) {
			leaf.Send(0, in, 1)
			root.Receive(program.AnyRank, program.Scratch.At(0), 1)
		}
	}
	return testkit.Must(b.Build())
}

// randomOneSided strings together a few of the things that kernels do. Each is added to all its threads at once,
// so that most programs finish, and each may lack some of the order that it needs.
func randomOneSided(seed uint64) (*program.Program, ProgramOptions) {
	k := kernel{dice: dice{rand.New(rand.NewPCG(seed, 1))}, signals: map[[2]int]int64{}}
	ranks, options := 2+k.IntN(4)/3, ProgramOptions{Rounds: 1}
	if ranks == 2 && k.oneIn(3) {
		options.Rounds = 2
	}
	expect := slices.Repeat([][][]model.Element{{nil}}, ranks)
	b := program.NewBuilder("kernel", model.Call{Op: model.Custom, Members: testkit.Must(model.RowMajor(ranks)), Count: 1, Expect: expect})
	k.threads = make([][]*program.ThreadBuilder, ranks)
	for rank := range k.threads {
		k.threads[rank] = append(k.threads[rank], b.Thread(model.Rank(rank)))
	}
	if options.Rounds == 1 && k.oneIn(3) {
		k.threads[0] = append(k.threads[0], b.Thread(0))
	}
	k.relaxes, k.takes, k.sets, k.messages = k.oneIn(2), k.oneIn(3), k.oneIn(3), k.oneIn(6)
	if k.messages && k.oneIn(2) {
		options.Buffer = new(k.IntN(2))
	}
	for range 5 - ranks - options.Rounds + k.IntN(2) + k.IntN(4)/3 {
		from := k.IntN(ranks)
		k.handOver(from, (from+1+k.IntN(ranks*4)/5)%ranks)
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
}

func (k kernel) thread(rank int) *program.ThreadBuilder {
	return k.threads[rank][k.IntN(len(k.threads[rank]))]
}

func (k kernel) slot() program.Slot {
	return []program.Slot{program.Output.At(0), program.Scratch.At(0), program.Scratch.At(0), program.Scratch.At(1)}[k.IntN(4)]
}

func (k kernel) source() program.Slot {
	if k.oneIn(2) {
		return k.slot()
	}
	return program.Input.At(0)
}

// handOver has one rank touch memory and tell another, which waits and perhaps reads.
func (k kernel) handOver(from, to int) {
	sender, receiver, peer := k.thread(from), k.thread(to), model.Rank(to)
	var copied *program.Step
	switch k.IntN(8) {
	case 0:
		copied = sender.Store(peer, k.slot(), k.source(), 1)
	case 1, 2, 3:
		copied = sender.Put(peer, k.slot(), k.source(), 1)
		copied.Detail = &program.Detail{Blocking: k.oneIn(2)}
	case 4:
		sender.Load(peer, k.slot(), k.source(), 1)
	case 5:
		sender.Get(peer, k.slot(), k.source(), 1)
	}
	name := "ab"[k.IntN(3)/2:][:1]
	key := [2]int{to, int(name[0])}
	signal := program.Flag{Name: name, Op: program.Add, Value: 1, Relaxed: k.relaxes && k.oneIn(2)}
	if k.sets && !k.oneIn(4) {
		signal.Op, signal.Value = program.Set, k.signals[key]+1
	}
	switch {
	case k.messages && k.oneIn(2):
		sender.Send(peer, k.source(), 1).Lend = k.oneIn(4)
		receiver.Receive(model.Rank(from), k.slot(), 1)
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
	if k.oneIn(2) {
		receiver.Copy(k.slot(), k.source(), 1)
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
