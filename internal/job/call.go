package job

import "github.com/tilecheck/tilecheck/model"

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
	// Failed is true of an unfinished call that the log shows ending in an error.
	Failed bool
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
