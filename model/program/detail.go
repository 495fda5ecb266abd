package program

import (
	"errors"
	"fmt"
	"slices"
)

// Detail is the part of a [Step] that most steps do without.
type Detail struct {
	// Flag is what a [Signal] or a [Wait] does. A [Store] or a [Put] that has one signals once its copy is done.
	Flag Flag
	// Blocking makes a [Put] read Src at its step. Only the write comes later.
	Blocking bool
	// Srcs and Dsts, if set, are what the rounds take in turn as Src and Dst. The first must be the step's own.
	Srcs, Dsts []Slot
	// At is the user's code that the step stands for, such as "kernel.py:14".
	At string
	// Name, if set, is what messages call the step in place of its thread and number, such as "tb 1 op 3 (put)".
	Name string

	// round is that of an [Enter] or a [Return].
	round int
}

// Flag is one use of a flag: an integer of a rank that starts at 0 and keeps its value from call to call.
type Flag struct {
	Name  string
	Op    FlagOp
	Value int64
	// PerRound times the round, from 0, is added to the value.
	PerRound int64
	// Names and Values, if set, are what the rounds take in turn. The first must be Name or Value.
	Names  []string
	Values []int64
	// Relaxed makes the signal or the wait order no memory, apart from the copy that carries the signal.
	Relaxed bool
}

// FlagOp says what is done with a flag.
type FlagOp uint8

// A signal sets or adds. A wait does one of the others.
const (
	NoFlag FlagOp = iota
	Set
	Add
	Equals
	AtLeast
	Take // waits for at least the value, and subtracts it
)

func (op FlagOp) String() string {
	return [...]string{"", "set", "add", "equals", "at_least", "take"}[op]
}

// Flag returns what the step does with a flag, or nil.
func (s *Step) Flag() *Flag {
	if s.Detail == nil || s.Detail.Flag.Op == NoFlag {
		return nil
	}
	return &s.Detail.Flag
}

// maxFlagValue keeps every sum of a program's numbers within 64 bits.
const maxFlagValue = 1 << 32

func (s *Step) validateDetail() error {
	flag := s.Flag()
	switch {
	case s.Kind == Signal && (flag == nil || flag.Op > Add):
		return errors.New(`a signal needs a flag, and one of "set" and "add"`)
	case s.Kind == Wait && (flag == nil || flag.Op <= Add || flag.Op > Take):
		return errors.New(`a wait needs a flag, and one of "equals", "at_least" and "take"`)
	case s.Detail == nil:
		return nil
	case s.Detail.Blocking && s.Kind != Put:
		return errors.New("only a put can be blocking")
	case slices.ContainsFunc(s.Detail.Srcs, Slot.unknown) || slices.ContainsFunc(s.Detail.Dsts, Slot.unknown):
		return errors.New("there is no such buffer")
	case flag == nil:
		return nil
	case s.Kind != Signal && s.Kind != Wait && (!s.Kind.in(pushing) || flag.Op > Add):
		return fmt.Errorf("a %v step cannot do that with a flag", s.Kind)
	}
	return flag.validate()
}

func (s Slot) unknown() bool { return s.Buffer > Scratch }

func (f *Flag) validate() error {
	least := min(f.Value, f.PerRound)
	most := max(f.Value, f.PerRound)
	for _, value := range f.Values {
		least = min(least, value)
		most = max(most, value)
	}
	switch {
	case least < -maxFlagValue || most > maxFlagValue:
		return errors.New("a flag's number is past the limit of 2^32")
	case f.Op == Take && least < 0:
		return errors.New("a wait cannot take less than nothing")
	}
	return nil
}
