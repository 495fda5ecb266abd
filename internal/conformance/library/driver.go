// Package library tests a real library's collectives against their meanings. It has the cases, the guarded
// buffers, the judging, the shrinking and the handling of hangs. A [Driver] for each kind of library only
// makes one call at a time, and returns the buffers.
package library

import (
	"context"
	"time"

	"github.com/tilecheck/tilecheck/spec"
)

// A Driver makes calls on one real library. It only reports what the buffers hold; every verdict is reached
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
	// Flags pick the driver on the command line, CaseFlag passes it one case, and Command comes after "--".
	Flags    []string
	CaseFlag string
	Command  []string
	// Recognise, if set, returns a note for a failure that looks like a known fault of a release, or "".
	Recognise func(library string, law spec.Law, c Case) string
}

// Laws is the ids that the laws of a call have for one kind of library.
type Laws struct {
	Returns, Result, RankOrder, InBounds, InputKept spec.Law
}

func (l Laws) all() []spec.Law {
	return []spec.Law{l.Returns, l.Result, l.RankOrder, l.InBounds, l.InputKept}
}

// A Job is one launch of a library's ranks.
type Job interface {
	// Library is the library's name and version.
	Library() string
	// Call fills each member's buffers, makes the call, and returns what the buffers then hold. After an error
	// or a failure to return, the job is of no more use.
	Call(ctx context.Context, c Case, memories []Memory, limit time.Duration) (Return, error)
	// Finish ends the job in good order, and returns an error if that does not go well.
	Finish(limit time.Duration) error
	// Kill ends the job at once. It may follow Finish.
	Kill()
}

// Return is what came of a call.
type Return struct {
	// Sightings holds, for each member, one for each segment of its buffers.
	Sightings [][]Sighting
	// Failure is set instead if some member did not return. Its Kind is one of those below; it needs no Law.
	Failure *spec.Finding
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
