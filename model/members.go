package model

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Members is an ordered set of distinct ranks: a [Tile], or what [List] returns.
type Members interface {
	// Len returns the number of members, which is at least 1.
	Len() int
	// IndexOf returns a rank's position, and whether it is a member.
	IndexOf(Rank) (Index, bool)
	// RankAt returns the member at a position below Len.
	RankAt(Index) Rank
}

type rankList struct {
	ranks   []Rank
	indices map[Rank]Index
}

// List makes members of the given ranks, in that order. It refuses none at all and a repeated rank.
func List(ranks ...Rank) (Members, error) {
	if len(ranks) == 0 {
		return nil, errors.New("there are no members")
	}
	list := &rankList{slices.Clone(ranks), make(map[Rank]Index, len(ranks))}
	for i, rank := range ranks {
		if rank < 0 || rank >= RankLimit {
			return nil, fmt.Errorf("rank %d is negative or not below the limit of %s", rank, words.Limit(RankLimit))
		}
		if _, repeated := list.indices[rank]; repeated {
			return nil, fmt.Errorf("rank %d is listed twice", rank)
		}
		list.indices[rank] = Index(i)
	}
	return list, nil
}

func (l *rankList) Len() int { return len(l.ranks) }

func (l *rankList) RankAt(index Index) Rank { return l.ranks[index] }

func (l *rankList) IndexOf(rank Rank) (Index, bool) {
	index, ok := l.indices[rank]
	return index, ok
}

// Group is the members of a collective and those among them that are known to be down.
type Group struct {
	Members Members
	Down    RankSet
}

// Validate refuses a group without members, with too many to enumerate, or with a rank that is down
// but is no member. The other methods assume a valid group.
func (g Group) Validate() error {
	if g.Members == nil {
		return errors.New("there are no members")
	}
	if err := CheckEnumerable(g.Members.Len()); err != nil {
		return err
	}
	for _, down := range g.Down.ranges {
		for rank := down.first; rank <= down.last; rank++ {
			if !g.Has(rank) {
				return fmt.Errorf("rank %d is listed as down but is not a member", rank)
			}
			if g.consecutive() {
				rank = max(rank, down.last-1) // the members between two members need no look
			}
		}
	}
	return nil
}

func (g Group) consecutive() bool {
	tile, ok := g.Members.(Tile)
	return ok && tile.Consecutive()
}

// Has reports whether rank is a member, live or down.
func (g Group) Has(rank Rank) bool {
	_, ok := g.Members.IndexOf(rank)
	return ok
}

// IsLive reports whether rank is a member that is not down.
func (g Group) IsLive(rank Rank) bool { return g.Has(rank) && !g.Down.Contains(rank) }

// LiveCount returns the number of live members.
func (g Group) LiveCount() int { return g.Members.Len() - g.Down.Len() }

// Live yields the live members in order.
func (g Group) Live() iter.Seq[Rank] {
	return func(yield func(Rank) bool) {
		for i := Index(0); int(i) < g.Members.Len(); i++ {
			if rank := g.Members.RankAt(i); !g.Down.Contains(rank) {
				if !yield(rank) {
					return
				}
			} else if g.consecutive() {
				i += Index(g.Down.ranges[g.Down.search(rank)].last - rank)
			}
		}
	}
}

// FirstLive returns the first live member, if there is one.
func (g Group) FirstLive() (Rank, bool) {
	for rank := range g.Live() {
		return rank, true
	}
	return 0, false
}
