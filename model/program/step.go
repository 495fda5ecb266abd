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

	Store       // the peer's dst = src
	Load        // dst = the peer's src
	LoadCombine // dst = dst + the peer's src
	Put         // a Store that is made at any later time
	Get         // a Load that is made at any later time
	Flush       // waits for earlier puts, gets and signals with the peer
	Fence       // puts later puts and signals to the peer behind earlier ones
	Signal      // changes a flag of the peer
	Wait        // blocks until a flag of its own rank has a value

	Enter  // gives the rank fresh inputs and an unwritten output; only [Program.Repeat] writes one
	Return // hands the output to the caller; only [Program.Repeat] writes one
	kinds
)

var kindNames = [kinds]string{"nop", "send", "receive", "copy", "combine", "clear", "receive-send", "receive-combine",
	"receive-combine-send", "receive-combine-forward", "store", "load", "load-combine", "put", "get", "flush", "fence",
	"signal", "wait", "enter", "return"}

func (k Kind) String() string { return kindNames[k] }

// Sets of kinds, with a bit for each.
const (
	fused     = 1<<ReceiveCombine | 1<<ReceiveCombineSend | 1<<ReceiveCombineForward
	receiving = 1<<Receive | 1<<ReceiveSend | fused
	sending   = 1<<Send | 1<<ReceiveSend | 1<<ReceiveCombineSend | 1<<ReceiveCombineForward
	combining = 1<<Combine | 1<<LoadCombine | fused
	pulling   = 1<<Load | 1<<LoadCombine | 1<<Get
	pushing   = 1<<Store | 1<<Put
	reading   = 1<<Send | 1<<Copy | combining | pulling | pushing
	writing   = (1<<Copy | 1<<Clear | receiving | combining | pulling | pushing) &^ (1 << ReceiveCombineForward)
)

func (k Kind) in(set uint32) bool { return set>>k&1 != 0 }

// Receives reports whether a step of this kind takes a message.
func (k Kind) Receives() bool { return k.in(receiving) }

// Sends reports whether a step of this kind sends a message.
func (k Kind) Sends() bool { return k.in(sending) }

// Combines reports whether a step of this kind applies the operator.
func (k Kind) Combines() bool { return k.in(combining) }

// Reads reports whether a step of this kind reads Src. A [Combine] or a [LoadCombine] reads Dst as well.
func (k Kind) Reads() bool { return k.in(reading) }

// Writes reports whether a step of this kind writes Dst.
func (k Kind) Writes() bool { return k.in(writing) }

// OneSided reports whether a step of this kind uses a peer's memory or a flag, or orders steps that do.
func (k Kind) OneSided() bool { return k >= Store && k <= Wait }

// HasFrom reports whether a step of this kind uses From.
func (k Kind) HasFrom() bool { return k.in(receiving | pulling) }

// HasTo reports whether a step of this kind uses To.
func (k Kind) HasTo() bool { return k.in(sending | pushing | 1<<Flush | 1<<Fence | 1<<Signal) }

// Tag labels a message. A receive takes the oldest message with its own tag.
type Tag int32

// Channel tells apart the connections between one pair of ranks.
type Channel int32

// Any makes a step receive from whichever rank has a message with the right channel and tag.
// As the peer of a [Flush] or a [Fence], it stands for every peer.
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
	// Detail holds what few steps need, or is nil. Steps may share one.
	Detail *Detail
}

// SrcRank returns the rank that has Src, for a step of the given rank.
func (s *Step) SrcRank(own model.Index) model.Index {
	if s.Kind.in(pulling) {
		return s.From
	}
	return own
}

// DstRank returns the rank that has Dst, for a step of the given rank.
func (s *Step) DstRank(own model.Index) model.Index {
	if s.Kind.in(pushing) {
		return s.To
	}
	return own
}

// Len returns the number of chunks that the step moves, which is 0 for a negative count.
func (s *Step) Len() int {
	if !s.Kind.in(reading | writing) {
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
