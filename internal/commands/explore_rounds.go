package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// programModels gives the program itself and, if there are several rounds, the program repeated.
func (e Exploration) programModels(ctx context.Context, subject string, file files.Program) ([]explored, error) {
	if e.Lowering.AnyOrder || e.Untagged {
		return nil, e.placed(errors.New("a program has its own tags and receives, so it takes no --receive any or --untagged"))
	}
	why, err := programs.OverBudget(ctx, file.Program)
	if err != nil {
		return nil, e.placed(err)
	}
	if why != "" {
		return []explored{{subject: subject, idle: []spec.Result{e.unbuilt(subject, errors.New(why))}}}, nil
	}
	once := explored{subject: subject, model: explore.Program{Program: file.Program}, sized: e.sized(file, 1)}
	if once.sized != nil {
		file.Assumes = nil // the sizes take the place of what the format assumes of whole steps
	}
	once.bounds = file.Assumes
	rounds := cmp.Or(e.Lowering.Rounds, file.Rounds, 1)
	if rounds == 1 {
		once.bounds = programBounds(file, 1)
		return []explored{once}, nil
	}
	repeated, err := file.Repeat(rounds)
	if err != nil {
		return nil, e.placed(err)
	}
	subject += fmt.Sprintf(", %d rounds", rounds)
	stored := func() (explore.Model, error) {
		p, err := backToBack(file.Program, rounds)
		return explore.Program{Program: p}, err
	}
	return []explored{
		once,
		{subject: subject, stored: stored},
		{subject: subject, model: explore.Program{Program: repeated}, sized: e.sized(file, rounds), bounds: file.Assumes},
	}, nil
}

// backToBack numbers the steps of a repeated program as part 1 of a story does. Each round has buffers and calls
// of its own, and a rank starts a round when all its threads have ended the one before.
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
	if programs.IsOneSided(p) {
		return nil, errors.New("a one-sided program has no part 1")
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
