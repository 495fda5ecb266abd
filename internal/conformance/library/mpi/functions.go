package mpi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// blocking lists the collectives of MPI. Each also has a non-blocking form.
var blocking = []library.Function{
	{Name: "MPI_Bcast", Op: model.Broadcast},
	{Name: "MPI_Scatter", Op: model.Scatter},
	{Name: "MPI_Scatterv", Op: model.Scatter, Varies: true},
	{Name: "MPI_Gather", Op: model.Gather},
	{Name: "MPI_Gatherv", Op: model.Gather, Varies: true},
	{Name: "MPI_Allgather", Op: model.AllGather},
	{Name: "MPI_Allgatherv", Op: model.AllGather, Varies: true},
	{Name: "MPI_Alltoall", Op: model.AllToAll},
	{Name: "MPI_Alltoallv", Op: model.AllToAll, Varies: true},
	{Name: "MPI_Reduce", Op: model.Reduce},
	{Name: "MPI_Allreduce", Op: model.AllReduce},
	{Name: "MPI_Reduce_scatter_block", Op: model.ReduceScatter},
	{Name: "MPI_Reduce_scatter", Op: model.ReduceScatter, Varies: true},
	{Name: "MPI_Scan", Op: model.Scan},
	{Name: "MPI_Exscan", Op: model.ExclusiveScan},
}

func allFunctions() []library.Function {
	var functions []library.Function
	for _, f := range blocking {
		immediate := f
		immediate.Name = "MPI_I" + strings.ToLower(strings.TrimPrefix(f.Name, "MPI_"))
		immediate.Nonblocking = true
		functions = append(functions, f, immediate)
	}
	return functions
}

// blockingName is the name of a function's blocking form.
func blockingName(f library.Function) string {
	return blocking[slices.IndexFunc(blocking, func(b library.Function) bool { return b.Op == f.Op && b.Varies == f.Varies })].Name
}

// ParseCase reads a counterexample from a report, and refuses a call that MPI does not allow.
func ParseCase(text string) (library.Case, error) { return library.ParseCase(text, allFunctions()) }

// ParseFunctions reads names of collectives, in any letter case and with or without hyphens.
// "gather" picks every form of it: blocking or not, with v or without. "MPI_Gather" picks only itself.
func ParseFunctions(names []string) ([]library.Function, error) {
	var picked []library.Function
	for _, name := range names {
		named := slices.DeleteFunc(allFunctions(), func(f library.Function) bool { return !answersTo(f, words.Squeeze(name)) })
		if len(named) == 0 {
			return nil, fmt.Errorf("%.40q is not broadcast, scatter, gather, allgather, alltoall (each but the first "+
				"also with v), reduce, allreduce, reduce-scatter, reduce-scatter-block, scan or exscan", name)
		}
		picked = append(picked, named...)
	}
	return slices.DeleteFunc(allFunctions(), func(f library.Function) bool { return !slices.Contains(picked, f) }), nil
}

func answersTo(f library.Function, name string) bool {
	if strings.HasPrefix(name, "mpi") {
		return name == words.Squeeze(f.String())
	}
	if "mpi"+name == words.Squeeze(f.String()) || "mpi"+name == words.Squeeze(blockingName(f)) {
		return true
	}
	// Any other name is that of a meaning, which the variable-count form shares.
	op, err := model.ParseCollective(name)
	return err == nil && op == f.Op && !strings.HasSuffix(name, "block") && (f.Varies || !strings.HasSuffix(name, "v"))
}
