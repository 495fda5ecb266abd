package ncclfile_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
)

var fragments = readertest.Fragments{
	// by is the header of a record of process $1.
	"by": `${2:node}:1$1:1$1 [0] NCCL INFO `,
	// These three have the rank, the size, and then the address, the id and the stage.
	"init":  `comm ${3:0xa} rank $1 nranks $2 cudaDev 0 busId 1000 commId ${4:0x1} - ${5:Init COMPLETE}`,
	"old":   `comm $3 rank $1 nranks $2 cudaDev 0 busId 1000 - Init COMPLETE`,
	"split": `ncclCommSplit comm 0xb rank $1 nranks $2 cudaDev 0 busId 1000 parent 0xa $3 key 0 - Init COMPLETE`,
	"issue": `$1: opCount 0 count 8 datatype ${4:7} op ${5:0} root ${3:0} comm ${2:0xa} [nranks=2] stream 0x0`,
}

func TestCalls(t *testing.T)         { readertest.Run(t, "testdata/calls.txt", fragments) }
func TestCommunicators(t *testing.T) { readertest.Run(t, "testdata/communicators.txt", fragments) }
func TestRingsAndTrees(t *testing.T) { readertest.Run(t, "testdata/shapes.txt", fragments) }
