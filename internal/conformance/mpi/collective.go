// Package mpi tests an MPI library's own collectives against their meanings in spec. It compiles a
// small C driver, launches it once, and has it make one call at a time on a sub-communicator.
// The driver only reports what the buffers hold; every verdict is reached here.
package mpi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// share is how a collective's buffer on one side is divided.
type share int

const (
	whole     share = iota // one block on every rank
	rootWhole              // one block, significant only at the root
	own                    // the rank's own block, whose size may vary by rank
	every                  // a block for each rank
	rootEvery              // a block for each rank, significant only at the root
	everyPair              // a block for each rank, whose size may vary by pair
)

// collective is the signature of an MPI function. What it computes is spec's to say.
type collective struct {
	function      string
	op            model.Op
	send, receive share
	// varies is set when the call takes a count for each rank.
	varies bool
}

var collectives = []collective{
	{function: "MPI_Bcast", op: model.Broadcast, send: rootWhole, receive: whole},
	{function: "MPI_Scatter", op: model.Scatter, send: rootEvery, receive: own},
	{function: "MPI_Scatterv", op: model.Scatter, send: rootEvery, receive: own, varies: true},
	{function: "MPI_Gather", op: model.Gather, send: own, receive: rootEvery},
	{function: "MPI_Gatherv", op: model.Gather, send: own, receive: rootEvery, varies: true},
	{function: "MPI_Allgather", op: model.AllGather, send: own, receive: every},
	{function: "MPI_Allgatherv", op: model.AllGather, send: own, receive: every, varies: true},
	{function: "MPI_Alltoall", op: model.AllToAll, send: everyPair, receive: everyPair},
	{function: "MPI_Alltoallv", op: model.AllToAll, send: everyPair, receive: everyPair, varies: true},
	{function: "MPI_Reduce", op: model.Reduce, send: whole, receive: rootWhole},
	{function: "MPI_Allreduce", op: model.AllReduce, send: whole, receive: whole},
	{function: "MPI_Reduce_scatter_block", op: model.ReduceScatter, send: every, receive: own},
	{function: "MPI_Reduce_scatter", op: model.ReduceScatter, send: every, receive: own, varies: true},
	{function: "MPI_Scan", op: model.Scan, send: whole, receive: whole},
	{function: "MPI_Exscan", op: model.ExclusiveScan, send: whole, receive: whole},
}

// oneBuffer is true of a broadcast, which has no separate send buffer and so no in-place form.
func (c collective) oneBuffer() bool { return c.send == rootWhole }

// takesOffsets reports whether the caller says where each block lies.
func (c collective) takesOffsets() bool { return c.varies && !c.op.Combines() }

// Function is a collective in its blocking or its non-blocking form.
type Function struct {
	collective
	nonblocking bool
}

func (f Function) String() string {
	if f.nonblocking {
		return "MPI_I" + strings.ToLower(strings.TrimPrefix(f.function, "MPI_"))
	}
	return f.function
}

// MarshalText writes the function's name in C.
func (f Function) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads the function's name in C.
func (f *Function) UnmarshalText(text []byte) error {
	for _, known := range allFunctions() {
		if known.String() == string(text) {
			*f = known
			return nil
		}
	}
	return fmt.Errorf("%.40q is not a collective such as MPI_Reduce or MPI_Ibcast", text)
}

func allFunctions() []Function {
	var functions []Function
	for _, c := range collectives {
		functions = append(functions, Function{c, false}, Function{c, true})
	}
	return functions
}

// ParseFunctions reads names of collectives, in any letter case and with or without hyphens.
// "gather" picks every form of it: blocking or not, with v or without. "MPI_Gather" picks only itself.
func ParseFunctions(names []string) ([]Function, error) {
	var picked []Function
	for _, name := range names {
		named := slices.DeleteFunc(allFunctions(), func(f Function) bool { return !f.answersTo(words.Squeeze(name)) })
		if len(named) == 0 {
			return nil, fmt.Errorf("%.40q is not broadcast, scatter, gather, allgather, alltoall (each but the first "+
				"also with v), reduce, allreduce, reduce-scatter, reduce-scatter-block, scan or exscan", name)
		}
		picked = append(picked, named...)
	}
	return slices.DeleteFunc(allFunctions(), func(f Function) bool { return !slices.Contains(picked, f) }), nil
}

func (f Function) answersTo(name string) bool {
	if strings.HasPrefix(name, "mpi") {
		return name == words.Squeeze(f.String())
	}
	if "mpi"+name == words.Squeeze(f.String()) || "mpi"+name == words.Squeeze(f.function) {
		return true
	}
	// Any other name is that of a meaning, which the variable-count form shares.
	op, err := model.ParseCollective(name)
	return err == nil && op == f.op && !strings.HasSuffix(name, "block") && (f.varies || !strings.HasSuffix(name, "v"))
}
