package torch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// function is one of torch.distributed's, with the Python that calls it.
type function struct {
	library.Function
	// python uses the lists of tensors called send and receive. Capitals are filled in for each case and rank:
	// OP, ROOT, and SPLITS with their values, AT_ROOT(x) with x or None, and GROUP with the group and async_op.
	// With async_op, what it leaves in work is waited for.
	python string
}

var (
	tensors = library.Forms{Async: true, Views: true}
	stacks  = library.Forms{Async: true, Views: true, Stacked: true}
)

var table = []function{
	{library.Function{Name: "broadcast", Op: model.Broadcast, Takes: tensors},
		"work = dist.broadcast(receive[0], src=ROOT, GROUP)"},
	{library.Function{Name: "all_reduce", Op: model.AllReduce, Overwrites: true, Takes: tensors},
		"work = dist.all_reduce(receive[0], op=OP, GROUP)"},
	{library.Function{Name: "all_reduce_coalesced", Op: model.AllReduce, Overwrites: true, Minor: true, Takes: tensors},
		"work = dist.all_reduce_coalesced(list(receive[0].tensor_split(2)), op=OP, GROUP)"},
	{library.Function{Name: "reduce", Op: model.Reduce, Overwrites: true, Takes: tensors},
		"work = dist.reduce(receive[0], dst=ROOT, op=OP, GROUP)"},
	{library.Function{Name: "all_gather", Op: model.AllGather, Varies: true, Separate: true, Takes: tensors},
		"work = dist.all_gather(receive, send[0], GROUP)"},
	{library.Function{Name: "all_gather_into_tensor", Op: model.AllGather, Takes: stacks},
		"work = dist.all_gather_into_tensor(receive[0], send[0], GROUP)"},
	{library.Function{Name: "all_gather_coalesced", Op: model.AllGather, Separate: true, Minor: true, Takes: tensors},
		"work = dist.all_gather_coalesced([list(t.tensor_split(2)) for t in receive], list(send[0].tensor_split(2)), GROUP)"},
	{library.Function{Name: "gather", Op: model.Gather, Separate: true, Takes: tensors},
		"work = dist.gather(send[0], AT_ROOT(receive), dst=ROOT, GROUP)"},
	{library.Function{Name: "scatter", Op: model.Scatter, Separate: true, Takes: tensors},
		"work = dist.scatter(receive[0], AT_ROOT(send), src=ROOT, GROUP)"},
	{library.Function{Name: "reduce_scatter", Op: model.ReduceScatter, Separate: true, Takes: tensors},
		"work = dist.reduce_scatter(receive[0], send, op=OP, GROUP)"},
	{library.Function{Name: "reduce_scatter_tensor", Op: model.ReduceScatter, Takes: stacks},
		"work = dist.reduce_scatter_tensor(receive[0], send[0], op=OP, GROUP)"},
	{library.Function{Name: "all_to_all", Op: model.AllToAll, Varies: true, Separate: true, Takes: tensors},
		"work = dist.all_to_all(receive, send, GROUP)"},
	{library.Function{Name: "all_to_all_single", Op: model.AllToAll, Varies: true, Takes: tensors},
		"work = dist.all_to_all_single(receive[0], send[0], SPLITSGROUP)"},
	{library.Function{Name: "barrier", Takes: library.Forms{Async: true}},
		"work = dist.barrier(GROUP)"},
	{library.Function{Name: "monitored_barrier"},
		"dist.monitored_barrier(GROUP)"},
	{library.Function{Name: "batch_isend_irecv", Op: model.AllToAll, Varies: true, Separate: true, NoSelf: true,
		Takes: library.Forms{Views: true}},
		`batch = [dist.P2POp(dist.isend, t, peer, group) for peer, t in zip(members, send) if t.numel()]
batch += [dist.P2POp(dist.irecv, t, peer, group) for peer, t in zip(members, receive) if t.numel()]
for request in dist.batch_isend_irecv(batch) if batch else []:
    request.wait()`},

	// An object is here the list of a tensor's values.
	{library.Function{Name: "broadcast_object_list", Op: model.Broadcast, Minor: true},
		`objects = [AT_ROOT(receive[0].tolist())]
dist.broadcast_object_list(objects, src=ROOT, GROUP)
` + storeObjects},
	{library.Function{Name: "all_gather_object", Op: model.AllGather, Varies: true, Separate: true, Minor: true},
		`objects = [None] * len(members)
dist.all_gather_object(objects, send[0].tolist(), GROUP)
` + storeObjects},
	{library.Function{Name: "gather_object", Op: model.Gather, Varies: true, Separate: true, Minor: true},
		`objects = [None] * len(members)
dist.gather_object(send[0].tolist(), AT_ROOT(objects), dst=ROOT, GROUP)
` + storeObjects},
	{library.Function{Name: "scatter_object_list", Op: model.Scatter, Varies: true, Separate: true, Minor: true},
		`objects = [None]
dist.scatter_object_list(objects, AT_ROOT([t.tolist() for t in send]), src=ROOT, GROUP)
` + storeObjects},
}

// storeObjects leaves a tensor unwritten if its object is missing or has another length, so that it is judged wrong.
const storeObjects = `for t, values in zip(receive, objects):
    if isinstance(values, list) and len(values) == len(t):
        t.copy_(torch.tensor(values, dtype=t.dtype))`

func allFunctions() (functions []library.Function) {
	for _, f := range table {
		functions = append(functions, f.Function)
	}
	return functions
}

// ParseFunctions reads PyTorch's names of functions, in any letter case and with or without their module.
func ParseFunctions(names []string) ([]library.Function, error) {
	var picked []library.Function
	for _, name := range names {
		bare := words.Squeeze(name[strings.LastIndex(name, ".")+1:])
		i := slices.IndexFunc(table, func(f function) bool { return words.Squeeze(f.Name) == bare })
		if i < 0 {
			var all []string
			for _, f := range table {
				all = append(all, f.Name)
			}
			return nil, fmt.Errorf("%.40q is not %s", name, words.Choices(all))
		}
		picked = append(picked, table[i].Function)
	}
	return slices.DeleteFunc(allFunctions(), func(f library.Function) bool { return !slices.Contains(picked, f) }), nil
}

var views = []library.View{library.Contiguous, library.Offset, library.Strided, library.Transposed}

// ParseViews reads names of views. "contiguous" also picks a contiguous tensor at a storage offset.
func ParseViews(names []string) ([]library.View, error) {
	var picked []library.View
	for _, name := range names {
		view := library.View(words.Fold(name))
		if !slices.Contains(views, view) {
			return nil, fmt.Errorf("%.40q is not contiguous, offset, strided or transposed", name)
		}
		picked = append(picked, view)
		if view == library.Contiguous {
			picked = append(picked, library.Offset)
		}
	}
	return slices.DeleteFunc(slices.Clone(views), func(view library.View) bool { return !slices.Contains(picked, view) }), nil
}

var (
	ordered   = library.Operators(library.Min, library.Max)
	bitwise   = library.Operators(library.BitAnd, library.BitOr, library.BitXor)
	onInts    = library.Operators(library.Sum, library.Product) | ordered | bitwise
	onFloats  = library.Operators(library.Sum, library.Product, library.Average) | ordered
	onComplex = library.Operators(library.Sum, library.Average)
)

var types = []library.Type{
	{Name: "float32", Number: library.Float, Bytes: 4, Lanes: 1, Digits: 24, Operators: onFloats},
	{Name: "float64", Number: library.Float, Bytes: 8, Lanes: 1, Digits: 53, Operators: onFloats},
	{Name: "float16", Number: library.Float, Bytes: 2, Lanes: 1, Digits: 11, Operators: onFloats},
	{Name: "bfloat16", Number: library.Float, Bytes: 2, Lanes: 1, Digits: 8, Operators: onFloats},
	{Name: "complex64", Number: library.Float, Bytes: 4, Lanes: 2, Digits: 24, Operators: onComplex},
	{Name: "complex128", Number: library.Float, Bytes: 8, Lanes: 2, Digits: 53, Operators: onComplex},
	{Name: "int64", Number: library.Signed, Bytes: 8, Lanes: 1, Operators: onInts},
	{Name: "int32", Number: library.Signed, Bytes: 4, Lanes: 1, Operators: onInts},
	{Name: "int16", Number: library.Signed, Bytes: 2, Lanes: 1, Operators: onInts},
	{Name: "int8", Number: library.Signed, Bytes: 1, Lanes: 1, Operators: onInts},
	{Name: "uint8", Number: library.Unsigned, Bytes: 1, Lanes: 1, Operators: onInts},
	{Name: "bool", Number: library.Boolean, Bytes: 1, Lanes: 1, Operators: ordered | bitwise},
}

// lengths lies on either side of powers of two, where a backend changes its algorithm or splits a message.
func lengths() (counts []int) {
	for power := 8; power <= 1<<18; power *= 8 {
		counts = append(counts, power-1, power, power+1)
	}
	return counts
}
