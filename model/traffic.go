package model

// Traffic is the totals that a monitor recorded during one collective.
type Traffic struct {
	Members Members
	Op      Op
	Root    Rank
	Flows   []Flow
	// Unrecorded is the members whose sends were not recorded.
	Unrecorded RankSet
}

// Flow is everything that one member sent to another.
type Flow struct {
	Step
	Messages, Bytes int
	// Application marks sends that the application made itself, outside the collective.
	Application bool
}
