package profilefile_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
)

var fragments = readertest.Fragments{
	"sends": `# POINT TO POINT`,
	"world": `# COLLECTIVES
D MPI_COMM_WORLD procs: ${2:0,1,2}
O2A $1 0 bytes 0 msgs sent`,
}

func TestCases(t *testing.T) { readertest.Run(t, "testdata/cases.txt", fragments) }
