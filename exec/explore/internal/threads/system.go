// Package threads makes a program into a system to search: it decides when each step may run, on each
// network and under faults. What a step does to data is left to the program's own interpreter.
package threads

import (
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// Unbounded is the buffer of a connection that is never full.
const Unbounded = -1

// Config is what to run, and where.
type Config struct {
	Program  *program.Program
	Operator spec.Operator
	Network  search.Network
	// Buffer is how many messages a connection holds. With 0, a send ends only when it is received.
	Buffer int
	Faults search.Budget
	// DeliverOnce makes it a violation to receive into an output what it already holds.
	DeliverOnce bool

	// Merge makes one value of all that an exact operator cannot tell apart.
	Merge bool
	// Fold takes a run of receives that add into one place in one order only. It needs Merge.
	Fold bool
	// OneRun says that every run has the same ending, so that any one move is enough.
	OneRun bool
	// ScratchVaries says that runs which count as the same may end with different scratch.
	ScratchVaries bool
}

// System is a [search.System].
type System struct {
	Config
	wiring
	terms    *spec.Terms
	machine  *program.Machine[int]
	judge    *programs.Judge
	meanings []*spec.Meaning

	store  search.Store
	faults search.Faults
	memory search.List
	// next has the number of each thread's present step.
	next search.List
	// stalled is 1 for a thread whose step has sent, and waits for the message to be taken.
	stalled search.List
	// behind is, for a stalled thread, 1 more than the thread whose message it is passing on, or 0.
	behind  search.List
	crashed search.List
	// payloads has a place for the message of each step that sends, which is 0 unless it is in flight.
	payloads search.List
	// spoilt is 1, by step, for a loan in flight whose buffer has been written. It is kept only if there are loans.
	spoilt search.List
	flagState
	causeState

	// These follow from the lists above, and so are hidden.
	inFlight search.List // for each connection
	untaken  search.List // for each port: the sends in the program, less the messages taken
	awake    search.List // a bit for each thread, which is set if it can move and may be if not
	finished search.List // a bit for each thread, which is set once it has run its last step

	stubborn stubbornSet
	scratch  struct {
		message, offers []int
		final           []spec.Value
		moves           []search.Move
	}
}

// New returns a program in its first state, or why it cannot be run. A one-sided program must have its entries:
// see [programs.WithEntries].
func New(config Config) (*System, error) {
	s := &System{Config: config, terms: spec.NewTerms(config.Operator)}
	var err error
	s.machine, err = program.NewMachine(s.Program, newValues(s.terms, s.Merge))
	if err != nil {
		return nil, err
	}
	s.judge, err = programs.NewJudge(s.Program, s.machine.Layout, s.terms)
	if err != nil {
		return nil, err
	}
	for _, call := range s.Program.Calls {
		meaning, _ := spec.NewMeaning(call) // the judge has accepted the call
		s.meanings = append(s.meanings, meaning)
	}
	s.connect()
	s.faults = search.NewFaults(&s.store, s.Faults)
	// The interpreter and the store share one memory, so that an undo reaches both.
	s.memory = s.store.NewList(s.machine.Memory)
	s.machine.OnWrite = func(cell program.Cell, _, after int) { s.store.Set(s.memory, int(cell), after) }
	s.next = s.store.NewList(make([]int, len(s.threads)))
	s.stalled = s.store.NewList(make([]int, len(s.threads)))
	s.behind = s.store.NewList(make([]int, len(s.threads)))
	s.crashed = s.store.NewList(make([]int, len(s.Program.Ranks)))
	s.payloads = s.store.NewList(make([]int, s.payloadChunks))
	if slices.ContainsFunc(s.loans, func(loans []int) bool { return len(loans) > 0 }) {
		s.spoilt = s.store.NewList(make([]int, len(s.steps)))
	}
	s.inFlight = s.store.NewHiddenList(make([]int, s.connections))
	sends, awake := make([]int, len(s.ports)), make([]int, (len(s.threads)+wordBits-1)/wordBits)
	for i, p := range s.ports {
		sends[i] = p.sends
	}
	for t := range s.threads {
		awake[t/wordBits] |= 1 << (t % wordBits)
	}
	s.untaken, s.awake = s.store.NewHiddenList(sends), s.store.NewHiddenList(awake)
	s.finished = s.store.NewHiddenList(make([]int, len(awake)))
	s.stubborn = stubbornSet{epochs: make([]int, len(s.threads)), crowds: map[*use]int{}}
	return s, nil
}

// Store implements [search.System].
func (s *System) Store() *search.Store { return &s.store }

// at returns the number of a thread's present step, which is its length once it has finished.
func (s *System) at(t threadID) int { return s.store.At(s.next, int(t)) }

// present returns a thread's present step, or nil if it has finished.
func (s *System) present(t threadID) *step {
	if id := s.threads[t].first + s.at(t); id < s.threads[t].end {
		return &s.steps[id]
	}
	return nil
}

func (s *System) isStalled(t threadID) bool    { return s.store.At(s.stalled, int(t)) == 1 }
func (s *System) isDead(rank model.Index) bool { return s.store.At(s.crashed, int(rank)) == 1 }

func (s *System) hasFinished(rank model.Index) bool {
	for t := range s.threadsOf(rank) {
		if s.present(t) != nil {
			return false
		}
	}
	return true
}

func (s *System) rankOf(position model.Index) model.Rank { return s.Program.Ranks[position].Rank }
