package mscclppfile

import (
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

const (
	// turns is how many times a pipeline repeats: the fewest in which one turn can overtake another.
	turns = 2
	// maxPieces bounds the cuts of one chunk, and maxChunks every index and size, so that no product overflows.
	maxPieces = 1 << 12
	maxChunks = 1 << 18
)

// geometry says where a plan's chunks are among the program's. A rank's scratch is, in order: the private chunks
// that its blocks sum in, the copy that odd launches use if scratch is double, and the copy of even launches. So a
// range past the end of scratch is out of bounds in the first launch.
type geometry struct {
	// pieces is how many chunks of the program stand for one of the plan.
	pieces int
	// private and oddCopy are lengths, in pieces. They are the same for every rank.
	private, oddCopy int
}

// scratchStart returns where the plan's scratch begins in a launch.
func (g geometry) scratchStart(launch int) int {
	if launch%2 == 1 {
		return g.private
	}
	return g.private + g.oddCopy
}

// measure cuts chunks finely enough that every share of a group, and every turn of a pipeline, is whole pieces.
func measure(p *plan) (geometry, error) {
	g := geometry{pieces: 1}
	for op := range p.operations {
		if op.Name == "pipeline" {
			g.pieces = lcm(g.pieces, turns)
		}
		for _, chunks := range op.Src {
			if op.Group != nil && op.Group.Size > 0 && chunks.Size > 0 && g.pieces <= maxPieces {
				g.pieces = lcm(g.pieces, min(op.Group.Size/gcd(op.Group.Size, chunks.Size), maxPieces+1))
			}
		}
		if g.pieces > maxPieces {
			return g, fmt.Errorf("its groups of thread blocks cut a chunk into more than the limit of %s pieces", words.Limit(maxPieces))
		}
	}
	for i, rank := range p.GPUs {
		if rank.ScratchChunks < 0 || rank.ScratchChunks > maxChunks {
			return g, fmt.Errorf(`rank %d: "scratch_chunks" is %d, which is not from 0 to %s`, i, rank.ScratchChunks, words.Limit(maxChunks))
		}
		private := 0
		for _, block := range rank.ThreadBlocks {
			private += g.longestSum(&block)
		}
		g.private = max(g.private, private)
		if p.DoubleScratch {
			g.oddCopy = max(g.oddCopy, rank.ScratchChunks*g.pieces)
		}
	}
	if g.scratchStart(0) > program.MaxChunks {
		return g, fmt.Errorf("its scratch and its sums need more than the limit of %s chunks", words.Limit(program.MaxChunks))
	}
	return g, nil
}

// longestSum returns how much private scratch a block needs.
func (g geometry) longestSum(block *threadBlock) (longest int) {
	for op := range block.operations {
		if len(op.Src) < 2 && op.Name != "glres" || len(op.Src) == 0 || forms[op.Name].paired {
			continue
		}
		length := min(max(0, op.Src[0].Size), maxChunks) * g.pieces
		if op.Group != nil {
			length /= max(1, op.Group.Size)
		}
		longest = max(longest, length)
	}
	return longest
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func lcm(a, b int) int { return a / gcd(a, b) * b }

var collectives = map[string]model.Op{
	"allreduce": model.AllReduce, "allgather": model.AllGather, "reducescatter": model.ReduceScatter, "alltoall": model.AllToAll,
}

// call returns what the plan promises.
func (p *plan) call(pieces int) (model.Call, error) {
	op, known := collectives[words.Squeeze(p.Collective)]
	switch {
	case !known:
		return model.Call{}, fmt.Errorf("the collective %.40q is not modelled, since a plan does not say what it must deliver; "+
			"those that can be checked are allreduce, allgather, reducescatter and alltoall", p.Collective)
	case p.InPlace == nil:
		return model.Call{}, errors.New(`"inplace" is missing`)
	case len(p.GPUs) == 0:
		return model.Call{}, errors.New(`"gpus" is empty`)
	}
	for i := range p.GPUs {
		if err := p.GPUs[i].validateChunks(i, &p.GPUs[0]); err != nil {
			return model.Call{}, fmt.Errorf("rank %d: %w", i, err)
		}
	}
	ranks := len(p.GPUs)
	in, out := p.GPUs[0].InputChunks, p.GPUs[0].OutputChunks
	count, fits := min(in, out), in == out
	switch op {
	case model.AllGather:
		fits = out == in*ranks
	case model.ReduceScatter:
		fits = in == out*ranks
	case model.AllToAll:
		fits = fits && in%ranks == 0
		count /= ranks
	}
	if !fits {
		return model.Call{}, fmt.Errorf(`"input_chunks" of %d and "output_chunks" of %d do not fit %s on %s`,
			in, out, op, words.Count(ranks, "rank"))
	}
	members, err := model.RowMajor(ranks)
	return model.Call{Op: op, Members: members, Count: count * pieces}, err
}

func (g *gpu) validateChunks(position int, first *gpu) error {
	switch {
	case g.ID != position:
		return fmt.Errorf(`its "id" is %d, but the executor needs "gpus" in rank order`, g.ID)
	case g.InputChunks < 1:
		return errors.New(`"input_chunks" is missing or not above 0, and the executor divides by it`)
	case g.OutputChunks < 1:
		return errors.New(`"output_chunks" is missing or not above 0, and the executor divides by it`)
	case max(g.InputChunks, g.OutputChunks) > maxChunks:
		return fmt.Errorf("its input or output is past the limit of %s chunks", words.Limit(maxChunks))
	case g.InputChunks != first.InputChunks || g.OutputChunks != first.OutputChunks:
		return errors.New(`its "input_chunks" or "output_chunks" differs from rank 0's`)
	}
	return nil
}
