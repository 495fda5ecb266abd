package job

import (
	"strings"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Op is an operation: a name from the table of collectives, one of those below, or a runtime's own.
type Op string

// The operations that the table of collectives lacks.
const (
	Init    Op = "init"
	Barrier    = Op(model.OpBarrier)
	Send       = Op(model.OpSend)
	Receive    = Op(model.OpReceive)
)

// opAliases are the names that runtimes have for operations, in lower case and without separators.
var opAliases = map[string]Op{
	"init": Init, "barrier": Barrier, "allreducebarrier": Barrier,
	"send": Send, "isend": Send, "receive": Receive, "recv": Receive, "irecv": Receive,
}

// ParseOp gives one name to the spellings of an operation: AllGather, _all_gather_base and
// all_gather_into_tensor_coalesced are the same. A name that it does not know is kept, in lower case.
func ParseOp(name string) Op {
	plain := strings.TrimPrefix(words.Squeeze(name), "mpi")
	for _, variant := range []string{"coalesced", "intotensor", "tensor", "base", "single", "oop"} {
		plain = strings.TrimSuffix(plain, variant)
	}
	if op, ok := opAliases[plain]; ok {
		return op
	}
	if row := collective.Parse(plain); row.Name != "" {
		return Op(row.Name)
	}
	if row := collective.Parse(strings.TrimSuffix(plain, "v")); Op(row.Name).CountsMayDiffer() {
		return Op(row.Name)
	}
	return Op(words.Fold(name))
}

// PointToPoint reports whether the operation is a send or a receive.
func (op Op) PointToPoint() bool { return op == Send || op == Receive }

// CountsMayDiffer reports whether the members may each pass another number of elements.
func (op Op) CountsMayDiffer() bool {
	row := collective.Of(op)
	return row.Pairwise() || row.Rooted() && row.Blocked()
}

// String spells the operation as PyTorch does.
func (op Op) String() string {
	switch model.Op(op) {
	case model.AllReduce:
		return "all_reduce"
	case model.AllGather:
		return "all_gather"
	case model.AllToAll:
		return "all_to_all"
	case model.ReduceScatter:
		return "reduce_scatter"
	}
	return words.Clip(string(op), 60)
}
