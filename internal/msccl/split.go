package msccl

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model/program"
)

// Widest returns the most chunks that one step sends or receives.
func Widest(p *program.Program) int {
	widest := 0
	for _, step := range p.Steps {
		widest = max(widest, messageLen(step))
	}
	return widest
}

func messageLen(step *program.Step) int {
	if step.Kind.Sends() || step.Kind.Receives() {
		return step.Len()
	}
	return 0
}

// A Split is a program whose steps are cut into parts that each fit one message.
type Split struct {
	*program.Program
	// firsts holds, by rank and thread, the position of each step's first part. It is nil if nothing was cut.
	firsts [][][]int32
}

// NewSplit cuts each step that sends or receives more than perMessage chunks. As in the runtimes, the first part
// waits for the step's dependency, and the last is the one that is published.
func NewSplit(whole *program.Program, perMessage int) Split {
	if Widest(whole) <= perMessage {
		return Split{Program: whole}
	}
	split := Split{Program: new(*whole)}
	split.Ranks = slices.Clone(whole.Ranks)
	for rank, process := range whole.Ranks {
		var firsts [][]int32
		for _, thread := range process.Threads {
			firsts = append(firsts, firstParts(thread, perMessage))
		}
		split.firsts = append(split.firsts, firsts)
		split.Ranks[rank].Threads = nil
		for id, thread := range process.Threads {
			split.Ranks[rank].Threads = append(split.Ranks[rank].Threads, cut(thread, id, firsts, perMessage))
		}
	}
	return split
}

// firstParts returns where each step of a thread will begin, and then where the thread will end.
func firstParts(thread program.Thread, perMessage int) []int32 {
	firsts := make([]int32, len(thread)+1)
	for i := range thread {
		parts := max(1, (messageLen(&thread[i])+perMessage-1)/perMessage)
		firsts[i+1] = firsts[i] + int32(parts)
	}
	return firsts
}

func cut(thread program.Thread, id int, firsts [][]int32, perMessage int) program.Thread {
	own := firsts[id]
	result := make(program.Thread, 0, own[len(thread)])
	for i, step := range thread {
		parts := int(own[i+1] - own[i])
		step.After = slices.Clone(step.After)
		for k, on := range step.After {
			step.After[k].Step = firsts[on.Thread][on.Step+1] - 1
		}
		if step.Detail == nil && (parts > 1 || len(result) != i) {
			step.Detail = &program.Detail{Name: fmt.Sprintf("tb %d step %d", id, i)}
		}
		if parts == 1 {
			result = append(result, step)
			continue
		}
		for k := range parts {
			part := step
			part.Src = step.Src.Plus(k * perMessage)
			part.Dst = step.Dst.Plus(k * perMessage)
			part.Count = int32(min(perMessage, step.Len()-k*perMessage))
			part.Unpublished = step.Unpublished || k < parts-1
			part.Detail = &program.Detail{Name: fmt.Sprintf("%s, message %d of %d", step.Detail.Name, k+1, parts)}
			result = append(result, part)
			step.After = nil
		}
	}
	return result
}

// Whole returns the number of the step of which a step of the split program is a part.
func (s Split) Whole(rank, thread, part int) int {
	if s.firsts == nil {
		return part
	}
	step, isFirst := slices.BinarySearch(s.firsts[rank][thread], int32(part))
	if isFirst {
		return step
	}
	return step - 1
}
