// Package library tests a real library's collectives against their meanings. It has the cases, the guarded
// buffers, the judging, the shrinking, the handling of hangs and the known failures. A [Driver] for each kind
// of library only makes calls, and returns the memory that they were made on.
package library

import (
	"context"
	"slices"
	"time"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A Driver makes calls on one real library. It only reports what the memory holds; every verdict is reached
// by this package.
type Driver interface {
	Describe() Description
	// Launch starts a job of so many ranks, and gives up if they are not ready within limit.
	Launch(ctx context.Context, ranks int, limit time.Duration) (Job, error)
}

// Description is what a run must know of a driver.
type Description struct {
	Laws      Laws
	Functions []Function
	Types     []Type
	// Views starts with [Contiguous].
	Views []View
	// Lengths is counts to try on one size of group, and LargestBytes about the size of the largest buffer.
	Lengths      []int
	LargestBytes int
	// SortedGroups is true if the members of a group are always in the world's order.
	SortedGroups bool
	// Algorithms is true if a case may force one.
	Algorithms bool

	// Flags pick the driver on the command line, CaseFlag passes it one case, and Command comes after "--".
	Flags    []string
	CaseFlag string
	Command  []string
	// Reproduce writes a program that makes a case's calls and checks them, without tilecheck.
	// Complaint says what is wrong, and world is the number of ranks to run on.
	Reproduce func(c Case, world int, complaint string) spec.Reproducer
	// Recognise, if set, returns a note for a failure that looks like a known fault of a release, or "".
	Recognise func(library string, law spec.Law, c Case) string
}

// Laws is the ids that the laws of a call have for one kind of library. RankOrder may be empty.
type Laws struct {
	Returns, Result, RankOrder, InBounds, InputKept, Barrier spec.Law
}

func (l Laws) all() []spec.Law {
	laws := []spec.Law{l.Returns, l.Result, l.RankOrder, l.InBounds, l.InputKept, l.Barrier}
	return slices.DeleteFunc(laws, func(law spec.Law) bool { return law == "" })
}

// A Job is one launch of a library's ranks.
type Job interface {
	Library() Library
	// Call starts the calls in order, which all have the same members, and then waits for them, last first.
	// After an error, or a Return that is Spent, the job is of no more use.
	Call(ctx context.Context, calls []Call, limit time.Duration) (Return, error)
	// Finish ends the job in good order, and returns an error if that does not go well.
	Finish(limit time.Duration) error
	// Kill ends the job at once. It may follow Finish.
	Kill()
}

// Library is what only a running job can tell.
type Library struct {
	// Name has the version too.
	Name string
	// Lacks lists the driver's functions that this library does not have.
	Lacks []Function
	// Algorithms is empty unless the driver was asked to force them.
	Algorithms []Algorithm
}

// Algorithm is one that a library can be made to use for a function.
type Algorithm struct {
	// Name is of the form VARIABLE=VALUE.
	Name     string
	Function Function
	// CommutativeOnly and TwoRanksOnly are limits that the library documents.
	CommutativeOnly, TwoRanksOnly bool
}

// Call is one call of a case, with the memory of each member.
type Call struct {
	Case
	Memories []Memory
}

// Return is what came of some calls.
type Return struct {
	// Memories holds, for each call and then each member, the bytes after the call.
	Memories [][][]byte
	// Early lists the members that had returned while the late one was still kept out.
	Early []model.Rank
	// Failure is set instead if some member did not return. Its Kind is one of those below; it needs no Law.
	Failure *spec.Finding
	// Refusal is set instead if the library declined the call, and is its reason.
	Refusal string
	// Spent is true if some member may still be in the call.
	Spent bool
}

// The ways in which a call can fail to return. The last two are no fault of the collective.
const (
	KindError spec.Kind = "error"
	KindHang  spec.Kind = "hang"
	KindAbort spec.Kind = "abort"
	// KindSetUp is a job that ended outside the call.
	KindSetUp spec.Kind = "set-up"
	// KindLate is a rank that had not reached the call in time.
	KindLate spec.Kind = "late"
)
