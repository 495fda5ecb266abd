package mpi

import (
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
)

// commutativeOnly lists the algorithms that Open MPI's own rules (in its tuned and libnbc components) pick only
// for commutative operators.
var commutativeOnly = map[string][]string{
	"coll_tuned_reduce_algorithm":         {"chain", "pipeline", "binary", "binomial", "rabenseifner", "knomial"},
	"coll_tuned_allreduce_algorithm":      {"ring", "segmented_ring", "rabenseifner"},
	"coll_tuned_reduce_scatter_algorithm": {"recursive_halving", "ring"},
	"coll_libnbc_iallreduce_algorithm":    {"ring", "rabenseifner"},
	"coll_libnbc_ireduce_algorithm":       {"chain", "rabenseifner"},
}

// algorithmsAmong picks, from the words VARIABLE=VALUE that the driver lists, those that choose an algorithm.
func algorithmsAmong(settings []string) (algorithms []library.Algorithm) {
	for _, setting := range settings {
		variable, value, _ := strings.Cut(setting, "=")
		for _, f := range functions {
			component := "coll_tuned_"
			if f.Mode == library.Nonblocking {
				component = "coll_libnbc_"
			}
			if value != "ignore" && variable == component+strings.ToLower(strings.TrimPrefix(f.Name, "MPI_"))+"_algorithm" {
				algorithms = append(algorithms, library.Algorithm{
					Name: setting, Function: f,
					CommutativeOnly: slices.Contains(commutativeOnly[variable], value), TwoRanksOnly: value == "two_proc",
				})
			}
		}
	}
	return algorithms
}
