package mpi

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
)

func TestParseFunctions(t *testing.T) {
	for name, want := range map[string]string{
		"broadcast":            "[MPI_Bcast MPI_Ibcast]",
		"All-Reduce":           "[MPI_Allreduce MPI_Iallreduce]",
		"gather":               "[MPI_Gather MPI_Igather MPI_Gatherv MPI_Igatherv]",
		"gatherv":              "[MPI_Gatherv MPI_Igatherv]",
		"alltoallv":            "[MPI_Alltoallv MPI_Ialltoallv]",
		"alltoallw":            "[MPI_Alltoallw MPI_Ialltoallw]",
		"neighbour-allgather":  "[MPI_Neighbor_allgather MPI_Ineighbor_allgather MPI_Neighbor_allgatherv MPI_Ineighbor_allgatherv]",
		"ireduce":              "[MPI_Ireduce]",
		"MPI_Reduce_scatter":   "[MPI_Reduce_scatter]",
		"reduce_scatter_block": "[MPI_Reduce_scatter_block MPI_Ireduce_scatter_block]",
		"exclusive-scan":       "[MPI_Exscan MPI_Iexscan]",
		"barrier":              "[MPI_Barrier MPI_Ibarrier]",
		"scanv":                "[]",
		"":                     "[]",
	} {
		got, err := ParseFunctions([]string{name})
		got = slices.DeleteFunc(got, func(f library.Function) bool { return f.Minor })
		if fmt.Sprint(got) != want || (err != nil) != (want == "[]") {
			t.Errorf("%q: got %v, %v; want %s", name, got, err, want)
		}
	}
	const scans = "[MPI_Scan MPI_Iscan MPI_Scan_init MPI_Scan_c MPI_Iscan_c MPI_Scan_init_c]"
	if got, err := ParseFunctions([]string{"scan"}); fmt.Sprint(got) != scans {
		t.Errorf("got %v, %v", got, err)
	}
}
