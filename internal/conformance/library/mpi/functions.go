package mpi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// collective is a blocking function of MPI, which stands for all of its variants.
type collective struct {
	name string
	op   model.Op
	// parameters lists those before the communicator. S is of the send buffer and R of the receive buffer.
	parameters string
}

const (
	sendOne     = "S.buffer S.count S.type "
	receiveOne  = "R.buffer R.count R.type "
	sendV       = "S.buffer S.counts S.offsets S.type "
	receiveV    = "R.buffer R.counts R.offsets R.type "
	sendW       = "S.buffer S.counts S.offsets S.types "
	receiveW    = "R.buffer R.counts R.offsets R.types "
	reduceWhole = "S.buffer R.buffer S.count S.type op "
)

var collectives = []collective{
	{"MPI_Bcast", model.Broadcast, receiveOne + "root"},
	{"MPI_Scatter", model.Scatter, sendOne + receiveOne + "root"},
	{"MPI_Scatterv", model.Scatter, sendV + receiveOne + "root"},
	{"MPI_Gather", model.Gather, sendOne + receiveOne + "root"},
	{"MPI_Gatherv", model.Gather, sendOne + receiveV + "root"},
	{"MPI_Allgather", model.AllGather, sendOne + receiveOne},
	{"MPI_Allgatherv", model.AllGather, sendOne + receiveV},
	{"MPI_Alltoall", model.AllToAll, sendOne + receiveOne},
	{"MPI_Alltoallv", model.AllToAll, sendV + receiveV},
	{"MPI_Alltoallw", model.AllToAll, sendW + receiveW},
	{"MPI_Reduce", model.Reduce, reduceWhole + "root"},
	{"MPI_Allreduce", model.AllReduce, reduceWhole},
	{"MPI_Reduce_scatter_block", model.ReduceScatter, reduceWhole},
	{"MPI_Reduce_scatter", model.ReduceScatter, "S.buffer R.buffer S.counts S.type op"},
	{"MPI_Scan", model.Scan, reduceWhole},
	{"MPI_Exscan", model.ExclusiveScan, reduceWhole},
	{"MPI_Barrier", "", ""},
	{"MPI_Neighbor_allgather", model.AllGather, sendOne + receiveOne},
	{"MPI_Neighbor_allgatherv", model.AllGather, sendOne + receiveV},
	{"MPI_Neighbor_alltoall", model.AllToAll, sendOne + receiveOne},
	{"MPI_Neighbor_alltoallv", model.AllToAll, sendV + receiveV},
	{"MPI_Neighbor_alltoallw", model.AllToAll, sendW + receiveW},
}

// largeSuffix ends the name of a function whose counts are MPI_Count.
const largeSuffix = "_c"

// functions lists every variant of every collective, and collectiveOf leads back from its name.
var functions, collectiveOf = listFunctions()

func listFunctions() ([]library.Function, map[string]collective) {
	var all []library.Function
	of := map[string]collective{}
	for _, c := range collectives {
		for _, f := range c.variants() {
			all = append(all, f)
			of[f.Name] = c
		}
	}
	return all, of
}

func (c collective) variants() (variants []library.Function) {
	f := library.Function{
		Op:            c.op,
		Varies:        strings.Contains(c.parameters, "counts"),
		Separate:      strings.Contains(c.parameters, "types"),
		Neighbourhood: strings.Contains(c.name, "Neighbor"),
	}
	twoBuffers := strings.Contains(c.parameters, "S.buffer") && !f.Neighbourhood
	f.Takes = library.Forms{
		InPlace:   twoBuffers,
		Ignored:   !f.Barrier(),
		Scattered: strings.Contains(c.parameters, "offsets"),
		Recording: f.Row().Combines,
		Views:     !f.Barrier(),
	}
	names := []string{c.name, "MPI_I" + strings.ToLower(strings.TrimPrefix(c.name, "MPI_")), c.name + "_init"}
	for _, suffix := range []string{"", largeSuffix} {
		for mode, name := range names {
			f.Name = name + suffix
			f.Mode = library.Mode(mode)
			f.Minor = suffix != "" || f.Mode == library.Persistent
			if suffix == "" || !f.Barrier() {
				variants = append(variants, f)
			}
		}
	}
	return variants
}

func isLarge(f library.Function) bool { return strings.HasSuffix(f.Name, largeSuffix) }

// ParseCase reads a counterexample from a report, and refuses a call that MPI does not allow.
func ParseCase(text string) (library.Case, error) { return (&Driver{}).Describe().ParseCase(text) }

// ParseFunctions reads names of collectives, in any letter case and with or without hyphens. "gather" picks
// every form of it: blocking or not, persistent or large, with v or without. "MPI_Gather" picks only itself.
func ParseFunctions(names []string) ([]library.Function, error) {
	var picked []library.Function
	for _, name := range names {
		squeezed := strings.Replace(words.Squeeze(name), "neighbour", "neighbor", 1)
		named := slices.DeleteFunc(slices.Clone(functions), func(f library.Function) bool { return !answersTo(f, squeezed) })
		if len(named) == 0 {
			return nil, fmt.Errorf("%.40q is not broadcast, scatter, gather, allgather, alltoall (each but the first also with v), "+
				"alltoallw, reduce, allreduce, reduce-scatter, reduce-scatter-block, scan, exscan, barrier, neighbor "+
				"or a name such as neighbor-alltoallv", name)
		}
		picked = append(picked, named...)
	}
	return slices.DeleteFunc(slices.Clone(functions), func(f library.Function) bool { return !slices.Contains(picked, f) }), nil
}

func answersTo(f library.Function, name string) bool {
	if strings.HasPrefix(name, "mpi") {
		return name == words.Squeeze(f.Name)
	}
	blocking := words.Squeeze(collectiveOf[f.Name].name)
	if "mpi"+name == words.Squeeze(f.Name) || "mpi"+name == blocking {
		return true
	}
	if f.Neighbourhood {
		return name == "neighbor" || "mpi"+name+"v" == blocking || "mpi"+name+"w" == blocking
	}
	// Any other name is that of a meaning, which the variable-count forms share.
	op, err := model.ParseCollective(name)
	return err == nil && op == f.Op && !strings.HasSuffix(name, "block") && !strings.HasSuffix(name, "w") &&
		(f.Varies && !f.Separate || !strings.HasSuffix(name, "v"))
}
