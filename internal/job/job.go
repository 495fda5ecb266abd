// Package job is what a real run leaves behind: named groups, and each rank's log of the calls that it made on them.
// Readers build a [Job] from flight-recorder dumps, NCCL's log or the job format, and one checker judges it.
package job

import (
	"github.com/tilecheck/tilecheck/model"
)

// MaxRanks is the most ranks that a job may have.
const MaxRanks = 1 << 20

// NoRank stands for a peer that the log does not name.
const NoRank model.Rank = -1

// A Job is the logs of one run.
type Job struct {
	// Logs has an element for each rank of the world, from 0. It is nil for a rank that left no log.
	Logs   []*Log
	Groups []Group
	// Unrecorded names the fields that this kind of log never has, such as "roots".
	Unrecorded []string
	// Gaps says what could not be read and belongs to no one rank. With any, the job is not complete.
	Gaps []string
	// Remarks says what else was assumed. They change no verdict.
	Remarks []string
	// Channels holds the rings and trees that the library printed.
	Channels []Channel
}

// GroupID is a position in [Job.Groups].
type GroupID int32

// A Group has a name apart from its members: two groups may have the same members, or the same name.
type Group struct {
	Name string
	// Members holds distinct ranks of the world, among them every rank that has a call on the group.
	Members []model.Rank
	// Open is true if the group may have more members, as when these are only the ranks that logged its name.
	Open bool
}

// A Log is one rank's calls, in the order in which it made them.
type Log struct {
	File  string
	Calls []Call
	// Partial is true if finished calls may be left out, as from a ring buffer that has wrapped.
	Partial bool
	// Passed holds, for some groups, the number of a collective that the rank has made, though Calls may lack it.
	Passed map[GroupID]int64
	// Closed is true if the rank shut down in good order, so that its [Issued] calls have finished.
	Closed bool
	// Damage says why the log cannot be read past its last call. What the rank did after that is unknown.
	Damage string
}

// A Channel is one ring and one tree of a group. Its numbers are indices in the group, and -1 is none.
type Channel struct {
	Group  GroupID
	Number int
	// Ranks gives the world's rank for each index that has a known one.
	Ranks map[model.Index]model.Rank
	Size  int
	// Order is the ring as far as it was printed.
	Order []model.Index
	Ring  map[model.Index]RingLinks
	Tree  map[model.Index]TreeLinks
}

// RingLinks is what a member says of its neighbours in a ring.
type RingLinks struct{ Previous, Next model.Index }

// TreeLinks is what a member says of its neighbours in a tree.
type TreeLinks struct {
	Parent   model.Index
	Children []model.Index
}

// World lists the ranks from 0 to below size.
func World(size int) []model.Rank {
	ranks := make([]model.Rank, size)
	for i := range ranks {
		ranks[i] = model.Rank(i)
	}
	return ranks
}

// Unread is the job that a reader gives when it is stopped, of which nothing can be told.
func Unread() *Job { return &Job{Gaps: []string{"the run was stopped before the logs were read"}} }
