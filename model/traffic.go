package model

// Traffic is the totals that a monitor recorded during one collective.
type Traffic struct {
	Members Members
	Op      Op
	Root    Rank
	Flows   []Flow
	// Unrecorded is the members whose sends were not recorded.
	Unrecorded RankSet
	// Tallies, unless it is nil, is what the monitor says of the calls themselves.
	Tallies []Tally
}

// Tally totals one member's calls of one kind. Only the root counts a call that has one.
type Tally struct {
	Rank Rank
	// Op is [Broadcast] for calls from one to all, [Reduce] for all to one, and [AllReduce] for all to all.
	Op    Op
	Calls int
	// Bytes is what the calls' arguments move between this member and all the others.
	Bytes int
}

// Flow is everything that one member sent to another.
type Flow struct {
	Step
	Messages, Bytes int
	// Application marks sends that the application made itself, outside the collective.
	Application bool
}
