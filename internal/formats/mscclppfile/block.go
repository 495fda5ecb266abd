package mscclppfile

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tilecheck/tilecheck/model/program"
)

// block translates one thread block.
//
// Nothing synchronises its GPU threads between operations. All of them move data, but GPU thread k alone serves entry
// k of a signal, a wait, a semaphore or a port operation. So a block becomes one thread for data and one lane for each
// k, which are ordered only at a nop or a barrier.
type block struct {
	blockWiring
	t      *translation
	rank   *rank
	number int
	// sums is the block's private scratch.
	sums  program.Slot
	data  int32
	lanes []lane
	// joins counts the nops and barriers so far, and lastJoin is the last one's step.
	joins    int
	lastJoin program.Place
	unjoined unjoined

	// op is the operation being translated, and position its number, as "3" or, within a pipeline, "3.1".
	op       *operation
	position string
	// turn is that of the pipeline, or outsidePipeline.
	turn int
	// detail is shared by the operation's steps that need only its name.
	detail *program.Detail
}

const outsidePipeline = -1

type lane struct {
	thread int32
	// joins is how many of the block's joins it has followed. busy is true if it has steps since the last.
	joins int
	busy  bool
}

// unjoined is what a block has done since its last join, to explain a race by a missing nop.
type unjoined struct {
	data []program.Place
	// wait names the latest operation in which a lane waits.
	wait string
}

func newBlock(t *translation, r *rank, number int, wires blockWiring, sums program.Slot) *block {
	b := &block{blockWiring: wires, t: t, rank: r, number: number, sums: sums, turn: outsidePipeline}
	b.data = b.newThread()
	return b
}

func (b *block) newThread() int32 {
	var thread program.Thread
	if r := b.rank; r.index > 0 && len(r.threads) < len(b.t.ranks[r.index-1].threads) {
		// It will most likely be as long as that of the rank before.
		thread = make(program.Thread, 0, len(b.t.ranks[r.index-1].threads[len(r.threads)]))
	}
	b.rank.threads = append(b.rank.threads, thread)
	names := &b.t.naming.threads[b.rank.index]
	*names = append(*names, fmt.Sprint("thread block ", b.number))
	return int32(len(b.rank.threads) - 1)
}

func (b *block) translate(ops []operation) error {
	for i := range ops {
		b.turn = outsidePipeline
		if err := b.perform(&ops[i], strconv.Itoa(i)); err != nil {
			return err
		}
		for turn := 0; turn < turns && ops[i].Name == "pipeline"; turn++ {
			b.turn = turn
			for j := range ops[i].Ops {
				if err := b.perform(&ops[i].Ops[j], fmt.Sprintf("%d.%d", i, j)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *block) perform(op *operation, position string) error {
	b.op = op
	b.position = position
	b.detail = &program.Detail{Name: b.name("")}
	err := b.dispatch()
	if err == nil && b.t.steps > maxSteps {
		err = errTooManySteps
	}
	switch {
	case err == nil:
		return nil
	case op.line > 0:
		return fmt.Errorf("line %d: rank %d %s: %w", op.line, b.rank.index, b.detail.Name, err)
	}
	return fmt.Errorf("rank %d %s: %w", b.rank.index, b.detail.Name, err)
}

func (b *block) dispatch() error {
	switch b.op.Name {
	case "nop":
		b.join()
		return nil
	case "barrier":
		return b.barrier()
	case "signal", "rlxsignal", "wait", "rlxwait":
		return b.signalOrWait()
	case "sem_acquire", "sem_release":
		return b.useSemaphores()
	case "pipeline":
		return b.beginPipeline()
	case "flush":
		return errors.New(`the executor's flush does nothing, since it counts destinations and has none; "pwsf" does flush`)
	}
	return b.moveData()
}

func (b *block) beginPipeline() error {
	iteration := b.op.Iteration
	switch {
	case b.turn != outsidePipeline:
		return errors.New("a pipeline within a pipeline is not modelled")
	case iteration.UnitSize < 1:
		return errors.New(`"unit_size" is missing or not above 0`)
	case iteration.Chunks != 1:
		return errors.New(`a pipeline whose "num_chunks" is not 1 is not modelled`)
	case b.t.unitSize != 0 && b.t.unitSize != iteration.UnitSize:
		return errors.New(`pipelines that differ in "unit_size" are not modelled`)
	}
	b.t.unitSize = iteration.UnitSize
	return nil
}

// name is what findings call the operation. via is what it uses, such as a channel, or "".
func (b *block) name(via string) string {
	what := b.op.Name
	if _, known := forms[what]; !known {
		quoted := fmt.Sprintf("%.20q", what)
		what = quoted[1 : len(quoted)-1]
	}
	if via != "" {
		what += " on " + via
	}
	if b.turn != outsidePipeline {
		what += fmt.Sprint(", turn ", b.turn)
	}
	return "thread block " + strconv.Itoa(b.number) + " operation " + b.position + " (" + what + ")"
}

func (b *block) add(thread int32, step program.Step) program.Place {
	if step.Detail == nil {
		step.Detail = b.detail
	}
	step.Line = b.op.line
	b.t.steps++
	b.rank.threads[thread] = append(b.rank.threads[thread], step)
	return b.last(thread)
}

func (b *block) last(thread int32) program.Place {
	return program.Place{Thread: thread, Step: int32(len(b.rank.threads[thread]) - 1)}
}

// addData adds a step that all the block's GPU threads take.
func (b *block) addData(step program.Step) {
	at := b.add(b.data, step)
	b.unjoined.data = append(b.unjoined.data, at)
	b.noteMissingNop(at, b.unjoined.wait, b.detail.Name)
}

// addToLane adds a step that GPU thread k alone takes.
func (b *block) addToLane(k int, step program.Step) program.Place {
	for len(b.lanes) <= k {
		b.lanes = append(b.lanes, lane{thread: b.newThread()})
	}
	l := &b.lanes[k]
	if l.joins < b.joins {
		step.After = append(step.After, b.lastJoin)
		l.joins = b.joins
	}
	l.busy = true
	at := b.add(l.thread, step)
	if step.Kind == program.Wait {
		b.unjoined.wait = b.rank.step(at).Detail.Name
	}
	if step.Kind == program.Signal || step.Kind == program.Put {
		for _, data := range b.unjoined.data {
			b.noteMissingNop(data, b.rank.step(data).Detail.Name, b.rank.step(at).Detail.Name)
		}
		b.unjoined.data = nil
	}
	return at
}

func (b *block) noteMissingNop(at program.Place, earlier, later string) {
	if earlier != "" {
		b.t.naming.unjoined[program.StepID{Rank: b.rank.index, Place: at}] = gap{earlier, later}
	}
}

// join orders all that the block has done before all that it will do.
func (b *block) join() program.Place {
	step := program.Step{Kind: program.Nop}
	for k := range b.lanes {
		if b.lanes[k].busy {
			step.After = append(step.After, b.last(b.lanes[k].thread))
			b.lanes[k].busy = false
		}
	}
	b.joins++
	b.lastJoin = b.add(b.data, step)
	b.unjoined = unjoined{}
	return b.lastJoin
}
