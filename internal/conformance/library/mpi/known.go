package mpi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/spec"
)

// knownFault is a fault of a released library, in an in-place call, that examples/mpi shows in plain C.
// Recognising one adds a note and nothing else: it is a violation like any other.
type knownFault struct {
	library, version, function string
	law                        spec.Law
	when                       func(library.Case) bool
}

var knownFaults = []knownFault{
	{"Open MPI", "4.1.4", "MPI_Ialltoallv", spec.MPIResult, hasEmptyBlock},
	{"MPICH", "4.0.2", "MPI_Reduce", spec.MPIReturns, func(c library.Case) bool { return c.Root != 0 && c.Count > 512 }},
	{"MPICH", "4.0.2", "MPI_Reduce_scatter", spec.MPIReturns, func(c library.Case) bool {
		return c.Chunks[0] < slices.Max(c.Chunks) && c.Count*c.MostChunks() >= 1<<17
	}},
}

func hasEmptyBlock(c library.Case) bool { return slices.Contains(c.Chunks, 0) }

// knownFaultNote returns "" for a failure that looks like no known fault.
func knownFaultNote(library string, law spec.Law, c library.Case) string {
	for _, known := range knownFaults {
		if strings.HasPrefix(library, known.library) && c.Function.String() == known.function &&
			law == known.law && c.InPlace && known.when(c) {
			return fmt.Sprintf("this looks like the fault of %s %s in an in-place %s that docs/mpi.md confirms in plain C; "+
				"--skip-op %[3]s tests the rest", known.library, known.version, known.function)
		}
	}
	return ""
}
