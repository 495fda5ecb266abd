package job

import (
	"fmt"
	"path"
	"strings"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// A Call is one entry of a log. A job has millions, so calls share what they have in common.
type Call struct {
	*Signature
	// Stack is nil where the log has no source lines.
	Stack *Stack
	// Number is a collective's place in its group, and rises along a log. Sends and receives have none.
	Number int64
	Group  GroupID
	// Line is where the log's file has the call, from 1, or 0 if the file has no lines.
	Line  int32
	State State
	// Async is true if the rank does not wait for the call before it makes the next.
	Async bool
	// Batched is true if the call is, or may be, launched together with the one before it.
	Batched bool
}

// State is what a log shows of a call's end.
type State uint8

// The states.
const (
	// Issued is a call of which the log shows only that it was made.
	Issued State = iota
	Unfinished
	// Retired is a call that has either finished or failed.
	Retired
	Finished
)

// Unknown is a count or a root that was not recorded.
const Unknown = -1

// A Signature is what a call was asked to do. Text that is empty, like an [Unknown] number, agrees with anything.
type Signature struct {
	Op       Op
	Type     string
	Operator string
	Count    int64
	Root     model.Rank
	// Peer and Tag match a send with its receive. Peer is a rank of the world, or [NoRank].
	Peer model.Rank
	Tag  int64
}

// Bare returns the signature of a call of which only the operation is known.
func Bare(op Op) Signature { return Signature{Op: op, Count: Unknown, Root: Unknown, Peer: NoRank} }

// Signatures lets equal signatures share their memory.
type Signatures map[Signature]*Signature

// Share returns the one copy of a signature.
func (s Signatures) Share(signature Signature) *Signature {
	shared := s[signature]
	if shared == nil {
		shared = new(signature)
		s[signature] = shared
	}
	return shared
}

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

// A Stack is the frames of a call, innermost first.
type Stack struct{ Frames []Frame }

// A Frame is a line of source code.
type Frame struct {
	Function, File string
	Line           int64
}

// InTorch reports whether the frame is PyTorch's own, in Python or in native code.
func (f Frame) InTorch() bool {
	file := "/" + strings.ReplaceAll(f.File, `\`, "/")
	return strings.Contains(file, "/torch/") || f.File == "??" || path.Ext(file) == ".so" || strings.HasPrefix(f.Function, "c10d::")
}

func (f Frame) String() string {
	if f.Line == 0 {
		return words.Clip(f.File, 200)
	}
	return fmt.Sprintf("%s:%d", words.Clip(f.File, 200), f.Line)
}

// Source returns the user's own line, which is the innermost outside PyTorch, or "" if there is none.
func (s *Stack) Source() string {
	if s == nil {
		return ""
	}
	for _, frame := range s.Frames {
		if !frame.InTorch() {
			return frame.String()
		}
	}
	return ""
}
