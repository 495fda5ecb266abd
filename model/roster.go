package model

import (
	"fmt"
	"iter"
	"slices"
)

// Roster names members by any comparable value, such as a host name or an actor's address.
type Roster[M comparable] struct {
	members Members
	names   []M
	ranks   map[M]Rank
}

// NewRoster gives the members distinct names, in order.
func NewRoster[M comparable](members Members, names []M) (Roster[M], error) {
	if len(names) != members.Len() {
		return Roster[M]{}, fmt.Errorf("there are %d members but %d names", members.Len(), len(names))
	}
	roster := Roster[M]{members, slices.Clone(names), make(map[M]Rank, len(names))}
	for i, name := range names {
		if _, repeated := roster.ranks[name]; repeated {
			return Roster[M]{}, fmt.Errorf("two members are named %v", name)
		}
		roster.ranks[name] = members.RankAt(Index(i))
	}
	return roster, nil
}

// Rank returns the member that has a name.
func (r Roster[M]) Rank(name M) (Rank, bool) {
	rank, ok := r.ranks[name]
	return rank, ok
}

// Name returns the name of a member.
func (r Roster[M]) Name(rank Rank) (name M, ok bool) {
	if index, ok := r.members.IndexOf(rank); ok {
		return r.names[index], true
	}
	return name, false
}

// Steps yields the names of each step's sender and receiver. A rank that is no member has the zero name.
func (r Roster[M]) Steps(steps iter.Seq[Step]) iter.Seq2[M, M] {
	return func(yield func(from, to M) bool) {
		for step := range steps {
			from, _ := r.Name(step.From)
			to, _ := r.Name(step.To)
			if !yield(from, to) {
				return
			}
		}
	}
}
