// Package search visits every state of a system that it knows only by its moves. It keeps the
// budgets, finds short counterexamples, and replays them. It knows nothing of ranks' programs.
package search

import (
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

// Fault is what goes wrong in a move.
type Fault uint8

// The faults. A drop or a duplicate strikes the message that its move sends.
const (
	NoFault Fault = iota
	Crash
	Drop
	Duplicate
	EarlyTimeout
)

// Move is one step of one actor. The system gives meaning to the numbers, which must not depend on
// what was searched before: a move is saved, and replayed by another process.
type Move struct {
	Actor  int32
	Action uint8
	Fault  Fault
	// Choice picks among the actor's alternatives, such as the messages that it could take.
	Choice int
}

// System is something to search. Every run of it must be finite.
type System interface {
	// Store holds all that moves change.
	Store() *Store
	// Moves appends every move that is possible now. This is the unreduced semantics.
	Moves(moves []Move) []Move
	// Ample appends an ample set of them: enough to reach every ending, and every violation on the way, that
	// Moves would reach. It returns only faults, or nothing, exactly when Moves does.
	Ample(moves []Move) []Move
	// Possible reports whether Moves has a move, which may hold any numbers.
	Possible(Move) bool
	// Do makes a possible move, and returns the laws that the move itself breaks.
	Do(Move) spec.Findings
	// End judges a state in which nothing but a fault can happen.
	End() Ending
	// Observe stands for a final state in a way that does not depend on the reductions, to compare them.
	Observe() Hash
	// Tell puts a possible move into words, before it is made. A story leaves out a move that is not
	// notable, unless it breaks a law.
	Tell(Move) (moment spec.Moment, notable bool)
}

// Ending is the judgement of a final state.
type Ending struct {
	Findings spec.Findings
	// DrawWaits, if set, adds the waits of a deadlock to a figure that has the whole run.
	// The system must still be in that state.
	DrawWaits func(*spec.Figure)
	// Complete says that the run got to its proper end, so that the laws of results were checked.
	Complete bool
	// Result stands for the outputs, if they must be the same in every run that has one.
	Result *Hash
}

func isFinal(moves []Move) bool {
	return !slices.ContainsFunc(moves, func(m Move) bool { return m.Fault == NoFault })
}

// Budget is how many faults of each kind may strike in one run.
type Budget [EarlyTimeout + 1]int

// Faults counts down a [Budget] as part of a state.
type Faults struct {
	store *Store
	left  List
}

// NewFaults adds a budget to a store.
func NewFaults(store *Store, budget Budget) Faults { return Faults{store, store.NewList(budget[:])} }

// Left reports whether a fault may still strike.
func (f Faults) Left(fault Fault) bool { return f.store.At(f.left, int(fault)) > 0 }

// Spend records a move's fault, if it has one.
func (f Faults) Spend(move Move) {
	if move.Fault != NoFault {
		f.store.Add(f.left, int(move.Fault), -1)
	}
}

// Sending appends a move that sends, and the same move with each fault that may strike its message.
func (f Faults) Sending(moves []Move, move Move) []Move {
	moves = append(moves, move)
	for _, move.Fault = range [...]Fault{Drop, Duplicate} {
		if f.Left(move.Fault) {
			moves = append(moves, move)
		}
	}
	return moves
}

// Copies returns how many copies of a move's message arrive.
func (m Move) Copies() int {
	switch m.Fault {
	case Drop:
		return 0
	case Duplicate:
		return 2
	}
	return 1
}

// Fate returns what becomes of a move's message, as the end of a sentence.
func (m Move) Fate() string {
	return [...]string{", and the network drops it", "", ", and the network duplicates it"}[m.Copies()]
}
