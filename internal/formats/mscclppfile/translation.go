package mscclppfile

import (
	"cmp"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// maxSteps bounds one launch. A range of packets takes a step for each span, so a short file could ask for very many.
const maxSteps = 1 << 22

var errTooManySteps = fmt.Errorf("the plan needs more than the limit of %s steps", words.Limit(maxSteps))

// translation turns one plan into a program.
type translation struct {
	plan    *plan
	program *program.Program
	geometry
	ranks  []*rank
	naming naming
	steps  int
	// details and packetFlags remember what detailOf and packetFlag have returned.
	details     map[detailKey]*program.Detail
	packetFlags map[program.Slot][]string
	// unitSize is that of every pipeline, or 0 before the first.
	unitSize int
	// plainSwitch is true if some operation stores plain data through a switch.
	plainSwitch bool
	// sharedPeer is true if some rank puts to one peer on several port channels.
	sharedPeer bool
}

// rank is one GPU's part of a translation.
type rank struct {
	*gpu
	wiring
	index   model.Index
	threads []program.Thread
	// holdsPackets and holdsPlain say how its scratch is used.
	holdsPackets, holdsPlain bool
	// spanEnds holds, in order, the pieces of its scratch at which some range of packets begins or ends.
	spanEnds   []int
	barriers   map[int]*barrier
	semaphores []semaphore
	ports      []port
}

func (r *rank) step(at program.Place) *program.Step { return &r.threads[at.Thread][at.Step] }

// prepare learns what must be known of the whole plan before any operation is translated.
func prepare(p *plan) (t *translation, err error) {
	t = &translation{plan: p, details: map[detailKey]*program.Detail{}, packetFlags: map[program.Slot][]string{}}
	t.geometry, err = measure(t.plan)
	if err != nil {
		return nil, err
	}
	call, callErr := t.plan.call(t.pieces)
	wiringErr := t.wireRanks()
	if callErr != nil && wiringErr != nil { // as in a plan that is older than its loader
		return nil, fmt.Errorf("%w; %w", callErr, wiringErr)
	}
	if err := cmp.Or(callErr, wiringErr); err != nil {
		return nil, err
	}
	t.naming = naming{geometry: t.geometry, threads: make([][]string, len(t.plan.GPUs)), unjoined: map[program.StepID]gap{}}
	t.program = &program.Program{Name: t.plan.Name, Calls: []model.Call{call}, Naming: &t.naming}
	for op := range t.plan.operations {
		t.plainSwitch = t.plainSwitch || op.Name == "glres" || op.Name == "gstore"
	}
	t.findSpans()
	return t, nil
}

func (t *translation) run() error {
	for _, r := range t.ranks {
		if err := t.translateRank(r); err != nil {
			return err
		}
		t.program.Ranks = append(t.program.Ranks, program.Process{Rank: model.Rank(r.index), Threads: r.threads,
			Scratch: t.scratchStart(0) + r.ScratchChunks*t.pieces, InPlace: *t.plan.InPlace, Shift: t.shift(r)})
	}
	return t.program.Validate()
}

func (t *translation) wireRanks() error {
	for i := range t.plan.GPUs {
		g := &t.plan.GPUs[i]
		wires, err := wire(g, i, len(t.plan.GPUs))
		if err != nil {
			return fmt.Errorf("rank %d: %w", i, err)
		}
		t.ranks = append(t.ranks, &rank{gpu: g, wiring: wires, index: model.Index(i), barriers: map[int]*barrier{},
			semaphores: make([]semaphore, len(g.Semaphores)), ports: make([]port, len(wires.peers[portChannel]))})
	}
	return nil
}

func (t *translation) translateRank(r *rank) error {
	private := 0
	for i := range r.ThreadBlocks {
		source := &r.ThreadBlocks[i]
		wires, err := r.wireBlock(source, i)
		if err != nil {
			return fmt.Errorf("rank %d thread block %d: %w", r.index, i, err)
		}
		b := newBlock(t, r, i, wires, program.Scratch.At(private))
		if err := b.translate(source.Ops); err != nil {
			return err
		}
		private += t.longestSum(source)
	}
	for _, joined := range r.barriers {
		joined.finish(r)
	}
	for i := range r.semaphores {
		r.semaphores[i].finish(r, r.Semaphores[i].InitValue)
	}
	t.finishPorts(r)
	return nil
}

// shift places a rank's input within its output. In place, the smaller buffer is the rank's own block of the larger.
func (t *translation) shift(r *rank) int {
	switch {
	case !*t.plan.InPlace || r.InputChunks == r.OutputChunks:
		return 0
	case r.InputChunks < r.OutputChunks:
		return int(r.index) * r.InputChunks * t.pieces
	}
	return -int(r.index) * r.OutputChunks * t.pieces
}

// assumptions lists what a verdict on this plan takes for granted.
func (t *translation) assumptions() []string {
	assumed := []string{"a thread block's data operations in order"}
	add := func(applies bool, phrase string) {
		if applies {
			assumed = append(assumed, phrase)
		}
	}
	grouped := false
	for op := range t.plan.operations {
		grouped = grouped || op.Group != nil && op.Group.Size > 1
	}
	add(grouped, "shares that divide evenly")
	add(t.unitSize > 0, "pipelines of two turns")
	add(t.plan.ReuseResources, "messages too small to wrap the reused scratch")
	add(t.plainSwitch, "relaxed signals taken as plain, since the plan stores through a switch")
	add(t.sharedPeer, "port channels to one peer in one order")
	return assumed
}
