package program

import (
	"fmt"

	"github.com/tilecheck/tilecheck/model"
)

// Buffer names one of a rank's three buffers.
type Buffer uint8

// The buffers. Input and output belong to the caller.
const (
	Input Buffer = iota
	Output
	Scratch
)

func (b Buffer) String() string { return [...]string{"input", "output", "scratch"}[b] }

// Slot is one chunk of a buffer, or the first of a run.
type Slot struct {
	Buffer Buffer
	Offset int32
}

// At returns a chunk of the buffer. An offset beyond 32 bits stays out of bounds; it does not wrap.
func (b Buffer) At(offset int) Slot { return Slot{b, clamp(offset)} }

// Plus returns the slot that is n chunks further on.
func (s Slot) Plus(n int) Slot { return s.Buffer.At(int(s.Offset) + n) }

func (s Slot) String() string { return fmt.Sprintf("%v %d", s.Buffer, s.Offset) }

func clamp(n int) int32 { return int32(max(-model.MaxCount, min(n, model.MaxCount))) }

// Kind says what a step does.
type Kind uint8

// The kinds of step. Below, m is the message received.
const (
	Nop                   Kind = iota // only waits for its dependencies
	Send                              // sends src
	Receive                           // dst = m
	Copy                              // dst = src
	Combine                           // dst = dst + src
	Clear                             // dst = the operator's identity
	ReceiveSend                       // dst = m, and sends it
	ReceiveCombine                    // dst = src + m
	ReceiveCombineSend                // dst = src + m, and sends it
	ReceiveCombineForward             // sends src + m, and keeps nothing
	kinds
)

func (k Kind) String() string {
	return [...]string{"nop", "send", "receive", "copy", "combine", "clear", "receive-send", "receive-combine",
		"receive-combine-send", "receive-combine-forward"}[k]
}

// Receives reports whether a step of this kind takes a message.
func (k Kind) Receives() bool { return k == Receive || k >= ReceiveSend }

// Sends reports whether a step of this kind sends a message.
func (k Kind) Sends() bool { return k == Send || k == ReceiveSend || k >= ReceiveCombineSend }

// Combines reports whether a step of this kind applies the operator.
func (k Kind) Combines() bool { return k == Combine || k >= ReceiveCombine }

// Reads reports whether a step of this kind reads Src. A [Combine] reads Dst as well.
func (k Kind) Reads() bool { return k == Send || k == Copy || k.Combines() }

// Writes reports whether a step of this kind writes Dst.
func (k Kind) Writes() bool { return k != Nop && k != Send && k != ReceiveCombineForward }

// Tag labels a message. A receive takes the oldest message with its own tag.
type Tag int32

// Channel tells apart the connections between one pair of ranks.
type Channel int32

// Any makes a step receive from whichever rank has a message with the right channel and tag.
const Any model.Index = -1

// Place names a step of the same rank by its thread and its position there, both from 0.
type Place struct{ Thread, Step int32 }

// Step is one action of a thread. Fields that its kind does not use are ignored.
type Step struct {
	Kind Kind
	// Swap exchanges the operands: m + src, or src + dst.
	Swap bool
	// Lend makes a [Send] pass a reference: Src is read when the message is received.
	Lend bool
	// Unpublished steps release no dependency when they finish.
	Unpublished bool
	// Count is the number of chunks. The operator works chunk by chunk.
	Count    int32
	Src, Dst Slot
	// From and To are positions in [Program.Ranks], not global ranks.
	From, To model.Index
	Channel  Channel
	Tag      Tag
	// Call is the position in [Program.Calls] of the operation that the step serves.
	Call int32
	// Line is where a file has the step, or 0.
	Line int32
	// After holds the step back until each of these threads has published that step or a later one.
	After []Place
}

// Len returns the number of chunks that the step moves, which is 0 for a negative count.
func (s *Step) Len() int {
	if s.Kind == Nop {
		return 0
	}
	return max(0, int(s.Count))
}

// Thread is steps that run one after another.
type Thread []Step

// Release returns the step whose end releases a dependency on the given one: the first published step
// from there on. It reports false if there is none, and the dependency is never released.
func (t Thread) Release(step int32) (int32, bool) {
	for ; int(step) < len(t); step++ {
		if !t[step].Unpublished {
			return step, true
		}
	}
	return 0, false
}
