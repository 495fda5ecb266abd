package commands

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// backToBack returns a program that runs p several times, on fresh inputs and outputs but with the same
// scratch and tags. A rank starts a round when all its threads have ended the one before.
//
// It does not stand in for p, which must be explored too: here a range past the end of a buffer lands
// in the next round's, and the end of a round releases every dependency.
func backToBack(p *program.Program, rounds int) (*program.Program, error) {
	layout, err := p.Layout()
	if err != nil {
		return nil, err
	}
	size := layout.Cells + len(p.Calls)
	for _, step := range p.Steps {
		size += 1 + step.Len()
	}
	if rounds > program.MaxChunks/size {
		return nil, fmt.Errorf("%d rounds are past a program's limit of %s chunks", rounds, words.Limit(program.MaxChunks))
	}
	all := *p
	all.Calls, all.Ranks = slices.Repeat(p.Calls, rounds), slices.Clone(p.Ranks)
	for r := range all.Ranks {
		process := &all.Ranks[r]
		in, out := layout.Len(model.Index(r), program.Input), layout.Len(model.Index(r), program.Output)
		if process.InPlace && (in != out || process.Shift != 0) {
			return nil, errors.New("--rounds cannot repeat a program that is in place unless its input is its whole output")
		}
		once := roundOf{process.Threads, [3]int{program.Input: in, program.Output: out}, len(p.Calls)}
		process.Threads, process.Arguments = make([]program.Thread, len(once.threads)), slices.Repeat(process.Arguments, rounds)
		for round := range rounds {
			once.appendTo(process.Threads, round)
		}
	}
	return &all, nil
}

// roundOf is one rank's part of a round.
type roundOf struct {
	threads []program.Thread
	// strides is how far each buffer moves on in a round.
	strides [3]int
	calls   int
}

func (o roundOf) appendTo(threads []program.Thread, round int) {
	if round > 0 && len(threads) > 1 {
		ends := make([]program.Place, len(threads))
		for t := range threads {
			ends[t] = program.Place{Thread: int32(t), Step: int32(len(threads[t]))}
			threads[t] = append(threads[t], program.Step{Kind: program.Nop}, program.Step{Kind: program.Nop, After: ends})
		}
	}
	starts := make([]int32, len(threads))
	for t := range threads {
		starts[t] = int32(len(threads[t]))
	}
	for t, thread := range o.threads {
		for _, step := range thread {
			step.Src, step.Dst = step.Src.Plus(round*o.strides[step.Src.Buffer]), step.Dst.Plus(round*o.strides[step.Dst.Buffer])
			step.Call, step.After = step.Call+int32(round*o.calls), slices.Clone(step.After)
			for i, on := range step.After {
				step.After[i].Step += starts[on.Thread]
			}
			threads[t] = append(threads[t], step)
		}
	}
}
