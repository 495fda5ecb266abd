package mpi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/source"
)

// mainOf is the body of a reproducer's main: it makes the communicators, and then the calls.
func mainOf(c library.Case, world int) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, "    "+format+"\n", args...) }
	for _, call := range c.Calls() {
		if variable, value, forced := strings.Cut(call.Algorithm, "="); forced {
			line(`setenv("OMPI_MCA_coll_tuned_use_dynamic_rules", "1", 1);`)
			line(`setenv("OMPI_MCA_%s", "%s", 1);`, variable, value)
		}
	}
	line("MPI_Init(&argc, &argv);")
	made := map[string]string{}
	for i, call := range c.Calls() {
		comm, key := "comm"+suffixOf(c, i), fmt.Sprint(call.Members(), call.Topology)
		if earlier, again := made[key]; again {
			line("%s = %s;", comm, earlier)
			continue
		}
		made[key] = comm
		text.WriteString(communicatorLines(call, world, comm))
	}
	indent := ""
	if c.Repeats > 1 {
		line("for (int round = 0; round < %d; round++) { /* the fault is a race */", c.Repeats)
		indent = "    "
	}
	first := 0
	for _, batch := range c.Batches() {
		line("%sif (comm%s != MPI_COMM_NULL) {", indent, suffixOf(c, first))
		for _, statement := range batchLines(batch, func(i int) string { return suffixOf(c, first+i) }) {
			line("%s    %s", indent, statement)
		}
		line("%s}", indent)
		first += len(batch)
	}
	if c.Repeats > 1 {
		line("}")
	}
	return text.String()
}

func communicatorLines(c library.Case, world int, comm string) string {
	members := c.Members()
	text := fmt.Sprintf("    %s = MPI_COMM_WORLD;\n", comm)
	if len(members) < world || !slices.IsSorted(members) {
		keys := make([]int, world)
		for rank := range keys {
			keys[rank] = slices.Index(members, rank)
		}
		text = fmt.Sprintf("    int rank_of_%s = (int[])%s[rank_in(MPI_COMM_WORLD)];\n"+
			"    MPI_Comm_split(MPI_COMM_WORLD, rank_of_%[1]s < 0 ? MPI_UNDEFINED : 0, rank_of_%[1]s, &%[1]s);\n", comm, braces(keys))
	}
	if c.Topology == nil {
		return text
	}
	creation := source.C.ByRank(len(members), "        ", func(rank int) []string {
		kind, first, second := topologyLists(c.Topology, rank)
		if kind == distributedGraph {
			return []string{fmt.Sprintf("MPI_Dist_graph_create_adjacent(%s, %d, (int[])%s, MPI_UNWEIGHTED, %d, (int[])%s, MPI_UNWEIGHTED, "+
				"MPI_INFO_NULL, 0, &%[1]s);", comm, len(first), braces(first), len(second), braces(second))}
		}
		function := map[int]string{grid: "MPI_Cart_create", graph: "MPI_Graph_create"}[kind]
		return []string{fmt.Sprintf("%s(%s, %d, (int[])%s, (int[])%s, 0, &%[2]s);", function, comm, len(first), braces(first), braces(second))}
	})
	return text + fmt.Sprintf("    if (%s != MPI_COMM_NULL) {\n        int rank = rank_in(%[1]s);\n%s    }\n", comm, creation)
}

// batchLines makes calls that are in flight together, as the driver does.
func batchLines(batch []library.Case, suffix func(int) string) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	const wait = "MPI_Wait(&request%s, MPI_STATUS_IGNORE);"
	first := batch[0]
	persistent := first.Function.Mode == library.Persistent
	add("int rank = rank_in(comm%s);", suffix(0))
	if persistent {
		add("call%s(rank);", suffix(0))
		add("MPI_Start(&request%s);", suffix(0))
		add(wait, suffix(0))
	}
	for i, c := range batch {
		if !c.Function.Barrier() {
			add("fill%s(rank);", suffix(i))
		}
	}
	timed := first.Late != nil && first.Function.Barrier()
	if timed {
		add("double began = MPI_Wtime();")
		add("if (rank == %d) sleep(1);", *first.Late)
	} else if first.Late != nil {
		add("if (rank == %d) usleep(10000);", *first.Late)
	}
	for i := range batch {
		if persistent {
			add("MPI_Start(&request%s);", suffix(i))
		} else {
			add("call%s(rank);", suffix(i))
		}
	}
	for i, c := range slices.Backward(batch) {
		if c.Function.Mode != library.Blocking {
			add(wait, suffix(i))
		}
	}
	if persistent {
		add("MPI_Request_free(&request%s);", suffix(0))
	}
	if timed {
		add(`if (MPI_Wtime() - began < 0.5) wrong = printf("rank %%d left the barrier before rank %d came\n", rank);`, *first.Late)
	}
	for i, c := range batch {
		if !c.Function.Barrier() {
			add("check%s(rank);", suffix(i))
		}
	}
	return lines
}
