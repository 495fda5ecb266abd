package spec

import "github.com/tilecheck/tilecheck/model"

// Figure is what a report needs to draw a counterexample. It is stored with the result, so it holds
// only the neighbourhood of the fault: a few hundred items at most.
type Figure struct {
	// Sequence is a run, from first to last, for a sequence diagram.
	Sequence []Moment `json:"sequence,omitempty"`
	// Waits is who waits for whom in a deadlock.
	Waits []Wait `json:"waits,omitempty"`
	// History is porcupine's own page for a history that cannot be ordered.
	History string `json:"history,omitempty"`
}

// Moment is one row of a sequence diagram: something that happens at a rank, or a message from it.
type Moment struct {
	Rank model.Rank `json:"rank"`
	// To, if set, makes the row an arrow from Rank.
	To    *model.Rank `json:"to,omitempty"`
	Label string      `json:"label"`
	// Fault marks the rows where things go wrong.
	Fault bool `json:"fault,omitempty"`
}

// Wait says that one rank cannot go on until another acts.
type Wait struct {
	Rank  model.Rank `json:"rank"`
	For   model.Rank `json:"for"`
	Label string     `json:"label"`
}
