package programs

import (
	"context"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/memory"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// What a run needs at its peak, in bytes. A file of a few lines can declare any number of these.
const (
	bytesPerRank  = 450
	bytesPerInput = 56
	bytesPerCell  = 24
)

// smallRun is a number of bytes that is not worth asking about.
const smallRun = 16 << 20

// OverBudget says why the ranks and chunks that a program declares do not fit the memory budget, or returns "".
// The error says why the program cannot be run at all.
func OverBudget(ctx context.Context, p *program.Program) (string, error) {
	chunks := declaredChunks(p)
	atMost := needs(p, chunks, chunks)
	if atMost < smallRun {
		return "", nil
	}
	budget := memory.Of(ctx)
	if atMost <= budget.Bytes {
		return "", nil
	}
	over := func(what string, bytes int64) string {
		return fmt.Sprintf("%v: %s need about %s", budget.Exhausted(), what, words.Bytes(bytes>>20<<20))
	}
	if bytes := needs(p, 0, 0); bytes > budget.Bytes {
		return over(words.Count(len(p.Ranks), "rank"), bytes), nil
	}
	layout, err := p.Layout()
	if err != nil {
		return "", err
	}
	inputs := 0
	for rank := range model.Index(len(p.Ranks)) {
		inputs += layout.Len(rank, program.Input)
	}
	if bytes := needs(p, inputs, layout.Cells); bytes > budget.Bytes {
		return over(words.Count(layout.Cells, "chunk"), bytes) + "; a chunk can stand for any number of elements", nil
	}
	return "", nil
}

func needs(p *program.Program, inputs, cells int) int64 {
	rounds := int64(max(1, p.Rounds()))
	return bytesPerRank*int64(len(p.Ranks)) + rounds*(bytesPerInput*int64(inputs)+bytesPerCell*int64(cells))
}

// declaredChunks bounds the chunks of all buffers without a look at any step.
func declaredChunks(p *program.Program) (chunks int) {
	for _, process := range p.Ranks {
		chunks = min(chunks+process.Scratch, program.MaxChunks)
	}
	for _, call := range p.Calls {
		if call.Validate() != nil {
			return program.MaxChunks
		}
		for member := model.Index(0); int(member) < call.Members.Len() && chunks < program.MaxChunks; member++ {
			chunks += call.InputLen(member) + call.OutputLen(member)
		}
	}
	return min(chunks, program.MaxChunks)
}
