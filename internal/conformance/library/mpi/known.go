package mpi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/spec"
)

// knownFault is a fault of a released library that examples/mpi shows in plain C.
// Recognising one adds a note and nothing else: it is a violation like any other.
type knownFault struct {
	library, version, program string
	law                       spec.Law
	when                      func(c library.Case, collective string) bool
}

var knownFaults = []knownFault{
	{"Open MPI", "4.1.4 and 5.0.11", "ialltoallv_in_place.c", spec.MPIResult, inPlaceWithEmptyBlock},
	{"Open MPI", "4.1.4 and 5.0.11", "ialltoallw_idle_rank.c", spec.MPIReturns, func(c library.Case, collective string) bool {
		return c.Function.Separate && inPlaceWithEmptyBlock(c, collective)
	}},
	{"Open MPI", "4.1.4 and 5.0.11", "offset_min.c", spec.MPIResult, func(c library.Case, _ string) bool {
		return c.Type.Name == "MPI_OFFSET" && (c.Operator == library.Min || c.Operator == library.Max)
	}},
	{"Open MPI", "4.1.4", "idle_rank_hang.c", spec.MPIReturns, inPlaceWithEmptyBlock},
	{"Open MPI", "4.1.4", "integer_operators.c", spec.MPIResult, func(c library.Case, _ string) bool {
		return c.Type.Name == "MPI_UNSIGNED_LONG" && (c.Operator == library.Min || c.Operator == library.Max)
	}},
	{"Open MPI", "4.1.4 and 5.0.11", "neighbour_swap.c", spec.MPIResult, func(c library.Case, collective string) bool {
		return strings.HasPrefix(collective, "MPI_Neighbor_alltoall") && c.Function.Mode != library.Blocking &&
			slices.Contains(c.Topology.Periodic, true)
	}},
	{"MPICH", "4.0.2 and 5.0.2", "exscan_null.c", spec.MPIReturns, func(c library.Case, collective string) bool {
		return collective == "MPI_Exscan" && c.Ignored == library.Null
	}},
	{"MPICH", "4.0.2 and 5.0.2", "reduce_scatter_gaps.c", spec.MPIReturns, scattersWithGaps},
	{"MPICH", "4.0.2 and 5.0.2", "reduce_scatter_gaps.c", spec.MPIResult, scattersWithGaps},
	{"MPICH", "4.0.2", "unsigned_max.c", spec.MPIResult, func(c library.Case, _ string) bool {
		return c.Type.Number == library.Unsigned && (c.Operator == library.Min || c.Operator == library.Max)
	}},
	{"MPICH", "4.0.2", "gather_init.c", spec.MPIResult, func(c library.Case, collective string) bool {
		return c.Function.Mode == library.Persistent && slices.Contains([]string{"MPI_Scatter", "MPI_Gather", "MPI_Allgather"}, collective)
	}},
	{"MPICH", "4.0.2", "ialltoallw_in_place.c", spec.MPIReturns, func(c library.Case, collective string) bool {
		return collective == "MPI_Alltoallw" && c.InPlace && c.Paired()
	}},
	{"MPICH", "4.0.2", "neighbour_alltoallv_swap.c", spec.MPIResult, func(c library.Case, _ string) bool {
		return c.Topology != nil && c.Function.Varies && slices.Contains(c.Topology.Periodic, true)
	}},
	{"MPICH", "4.0.2", "neighbour_alltoallw_graph.c", spec.MPIResult, func(c library.Case, collective string) bool {
		return collective == "MPI_Neighbor_alltoallw" && c.Topology.Directed
	}},
	{"MPICH", "4.0.2", "reduce_in_place.c", spec.MPIReturns, func(c library.Case, collective string) bool {
		return collective == "MPI_Reduce" && c.InPlace && c.Root != 0 && c.Count*c.ElementType().Width() > 2048
	}},
	{"MPICH", "4.0.2", "reduce_scatter_in_place.c", spec.MPIReturns, func(c library.Case, collective string) bool {
		return collective == "MPI_Reduce_scatter" && c.InPlace && c.Chunks[0] < slices.Max(c.Chunks) && c.Count*c.MostChunks() >= 1<<17
	}},
}

func inPlaceWithEmptyBlock(c library.Case, _ string) bool {
	return c.InPlace && c.Function.Row().Pairwise() && c.Function.Mode != library.Blocking && slices.Contains(c.Chunks, 0)
}

func scattersWithGaps(c library.Case, collective string) bool {
	return strings.HasPrefix(collective, "MPI_Reduce_scatter") && c.Recording && len(c.SendViews) > 0
}

// knownFaultNote returns "" for a failure that looks like no known fault.
func knownFaultNote(library string, law spec.Law, c library.Case) string {
	for _, known := range knownFaults {
		if strings.HasPrefix(library, known.library) && law == known.law && known.when(c, collectiveOf[c.Function.Name].name) {
			return fmt.Sprintf("a failure of %s looks like the fault of %s %s that examples/mpi/%s shows; docs/library-faults.md lists it",
				law, known.library, known.version, known.program)
		}
	}
	return ""
}
