package mpi

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseFunctions(t *testing.T) {
	for name, want := range map[string]string{
		"broadcast":            "[MPI_Bcast MPI_Ibcast]",
		"All-Reduce":           "[MPI_Allreduce MPI_Iallreduce]",
		"gather":               "[MPI_Gather MPI_Igather MPI_Gatherv MPI_Igatherv]",
		"gatherv":              "[MPI_Gatherv MPI_Igatherv]",
		"ireduce":              "[MPI_Ireduce]",
		"MPI_Reduce_scatter":   "[MPI_Reduce_scatter]",
		"reduce_scatter_block": "[MPI_Reduce_scatter_block MPI_Ireduce_scatter_block]",
		"exclusive-scan":       "[MPI_Exscan MPI_Iexscan]",
		"barrier":              "[]",
		"scanv":                "[]",
		"":                     "[]",
	} {
		if got, err := ParseFunctions([]string{name}); fmt.Sprint(got) != want || (err != nil) != (want == "[]") {
			t.Errorf("%q: got %v, %v; want %s", name, got, err, want)
		}
	}
}

func TestUnlawfulCasesAreRefused(t *testing.T) {
	for text, says := range map[string]string{
		`{"tile":{"sizes":[2]}}`:                                                           `"call" is missing`,
		`{"call":"MPI_Barrier"}`:                                                           "not a collective",
		`{"call":"MPI_Bcast","cuont":1}`:                                                   "cuont",
		`{"call":"MPI_Bcast","tile":{"offset":63,"sizes":[2]}}`:                            "limit of 64 ranks",
		`{"call":"MPI_Bcast","tile":{"sizes":[2]},"root":2}`:                               "cannot have root 2",
		`{"call":"MPI_Bcast","count":-1}`:                                                  "negative",
		`{"call":"MPI_Gather","tile":{"sizes":[4]},"count":100000}`:                        "limit of 393,216 elements",
		`{"call":"MPI_Gatherv","tile":{"sizes":[2]},"chunks":[1]}`:                         "takes 2 numbers",
		`{"call":"MPI_Gather","non_commutative":true}`:                                     "no such form",
		`{"call":"MPI_Alltoallv","tile":{"sizes":[2]},"chunks":[1,2,3,1],"in_place":true}`: "as much as it receives",
	} {
		if _, err := ParseCase(text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", text, err, says)
		}
	}
}
