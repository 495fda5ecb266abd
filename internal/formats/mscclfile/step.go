package mscclfile

import (
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

func mscclKind(e *xmlElement) program.Kind {
	switch name := e.word("type"); name {
	case "s":
		return program.Send
	case "r":
		return program.Receive
	case "rcs":
		return program.ReceiveSend
	case "rrc":
		return program.ReceiveCombine
	case "rrs":
		return program.ReceiveCombineForward
	case "rrcs":
		return program.ReceiveCombineSend
	case "cpy":
		return program.Copy
	case "re":
		return program.Combine
	case "nop":
	case "ra":
		e.failf(`type is "ra", which MSCCL loads but does not execute`)
	default:
		e.failf("type is %.40q, not s, r, rcs, rrc, rrs, rrcs, cpy, re or nop", name)
	}
	return program.Nop
}

// step reads only the attributes that its type uses: the others describe the peer, or nothing.
func (r *mscclReader) step(e *xmlElement) {
	gpu := r.gpus[len(r.gpus)-1]
	block := gpu.blocks[len(gpu.blocks)-1]
	if index := e.count("s"); index != len(block.steps) {
		e.failf("s is %d, but this is step %d of its thread block", index, len(block.steps))
	}
	step := program.Step{Kind: mscclKind(e), Channel: program.Channel(block.channel), Line: int32(e.line)}
	step.Unpublished = !e.flag("hasdep") || step.Kind == program.Nop
	if step.Kind != program.Nop {
		step.Count = int32(e.count("cnt"))
	}
	if step.Kind.Reads() {
		step.Src = gpu.slot(e, "srcbuf", "srcoff")
	}
	if step.Kind.Writes() {
		step.Dst = gpu.slot(e, "dstbuf", "dstoff")
	}
	if step.Kind.Sends() {
		step.To = block.peer(e, "send", block.send)
	}
	if step.Kind.Receives() {
		step.From = block.peer(e, "recv", block.receive)
	}
	if on := e.number("depid", mscclNone, model.MaxCount); on != mscclNone {
		step.After = []program.Place{{Thread: int32(on), Step: int32(e.count("deps"))}}
	} else if step.Kind != program.Nop && block.endsInWait() {
		e.failf("the step follows a nop that waits but has no dependency itself, which MSCCL refuses")
	}
	r.limitStep(e, gpu, len(block.steps), &step)
	block.steps = append(block.steps, step)
}

func (gpu *mscclGPU) slot(e *xmlElement, bufferAttribute, offsetAttribute string) program.Slot {
	var buffer program.Buffer
	switch name := e.word(bufferAttribute); name {
	case "i":
		buffer = program.Input
	case "o":
		buffer = program.Output
	case "s":
		buffer = program.Scratch
	default:
		e.failf("%s is %.40q, not i, o or s", bufferAttribute, name)
	}
	if buffer != program.Scratch && gpu.chunks[buffer] == 0 {
		e.failf("%s names the %v, but %s of line %d is 0, which says that no step does",
			bufferAttribute, buffer, mscclSizes[buffer], gpu.line)
	}
	return buffer.At(e.number(offsetAttribute, -model.MaxCount, model.MaxCount))
}

func (b *mscclBlock) peer(e *xmlElement, attribute string, rank int) model.Index {
	if rank == mscclNone {
		e.failf("a step of type %s needs a peer, but %s of the <tb> of line %d is -1", e.word("type"), attribute, b.line)
	}
	return model.Index(rank)
}

// endsInWait reports whether the thread block so far ends in nops, one of which has a dependency.
func (b *mscclBlock) endsInWait() bool {
	for i := len(b.steps) - 1; i >= 0 && b.steps[i].Kind == program.Nop; i-- {
		if b.steps[i].After != nil {
			return true
		}
	}
	return false
}

func (gpu *mscclGPU) checkDependencies(source files.Source) error {
	for _, block := range gpu.blocks {
		for i := range block.steps {
			step := &block.steps[i]
			for _, on := range step.After {
				if int(on.Thread) >= len(gpu.blocks) || int(on.Step) >= len(gpu.blocks[on.Thread].steps) {
					return source.Errorf(int(step.Line), "the step waits for tb %d step %d, which gpu %d does not have",
						on.Thread, on.Step, gpu.id)
				}
			}
		}
	}
	return nil
}
