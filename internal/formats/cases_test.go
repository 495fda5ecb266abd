package formats_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
)

var fragments = readertest.Fragments{
	"nccl": `node:1:1 [0] NCCL INFO comm 0xa rank 0 nranks 1 cudaDev 0 busId 1000 - Init COMPLETE`,
}

func TestCases(t *testing.T) { readertest.Run(t, "testdata/cases.txt", fragments) }
