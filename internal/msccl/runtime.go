// Package msccl describes the runtimes that load MSCCL XML, and what they make of a file at each size of data.
//
// The figures are those of ROCm/rccl 0cbce2a7, Azure/msccl-executor-nccl c6f6b36d and microsoft/msccl b23e9cd5,
// built and run with their defaults.
package msccl

import (
	"errors"

	"github.com/tilecheck/tilecheck/internal/words"
)

// A Protocol is the way in which a connection carries data, spelt as the runtimes spell it.
type Protocol string

// The protocols.
const (
	Simple Protocol = "Simple"
	LL     Protocol = "LL"
	LL128  Protocol = "LL128"
)

// Protocols lists them all.
var Protocols = []Protocol{Simple, LL, LL128}

// Capacity is how many messages a connection holds. It has 8 slots. A Simple message takes 4 of them,
// however small it is, and any other message takes one.
func (p Protocol) Capacity() int {
	if p == Simple {
		return 2
	}
	return 8
}

// MaxCount is the most chunks in a step that loads, and so in one message.
const MaxCount = 71

// A Runtime is a library that loads and runs MSCCL XML.
type Runtime struct {
	// Flag is its name for --runtime, and Name is its name in a message.
	Flag, Name string
	// ThreadBlocks is the most on one rank, and Steps the most in one thread block.
	ThreadBlocks, Steps, Channels int
	// messageBytes is the most data in one message.
	messageBytes map[Protocol]int64
}

var (
	amdMessageBytes    = map[Protocol]int64{Simple: 2 << 20, LL: 16 << 10, LL128: 50_176}
	nvidiaMessageBytes = map[Protocol]int64{Simple: 2 << 20, LL: 32 << 10, LL128: 576_000}
)

// The runtimes.
var (
	RCCL = &Runtime{
		Flag: "rccl", Name: "RCCL",
		ThreadBlocks: 64, Steps: 64, Channels: 128, messageBytes: amdMessageBytes,
	}
	Azure = &Runtime{
		Flag: "azure", Name: "Azure's MSCCL",
		ThreadBlocks: 1024, Steps: 64, Channels: 32, messageBytes: nvidiaMessageBytes,
	}
	Microsoft = &Runtime{
		Flag: "msccl", Name: "microsoft/msccl",
		ThreadBlocks: 216, Steps: 256, Channels: 32, messageBytes: nvidiaMessageBytes,
	}
)

// Runtimes lists them all.
var Runtimes = []*Runtime{RCCL, Azure, Microsoft}

func (r *Runtime) String() string { return r.Name }

// ParseRuntime finds a runtime by its name for --runtime.
func ParseRuntime(text string) (*Runtime, error) {
	for _, runtime := range Runtimes {
		if runtime.Flag == words.Fold(text) {
			return runtime, nil
		}
	}
	return nil, errors.New("it is not rccl, azure or msccl")
}
