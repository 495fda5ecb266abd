package ledger

import (
	"cmp"
	"slices"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/model"
)

// Position returns where a member stands among the members, which is the order of a scan.
func (l *Ledger) Position(rank model.Rank) int {
	index, _ := l.Members.IndexOf(rank)
	return int(index)
}

// Sources returns which of a round's inputs a member's result is made from, as a range of [Calls.Inputs].
func (l *Ledger) Sources(calls *Calls, rank model.Rank) (begin, end int) {
	if !l.row.Prefix {
		return 0, len(calls.Inputs)
	}
	first, past := l.row.Sources(collective.Position{Members: l.Members.Len(), Member: l.Position(rank)})
	find := func(position int) int {
		at, _ := slices.BinarySearchFunc(calls.Inputs, position, func(start Ref, position int) int {
			return cmp.Compare(l.Position(l.At(start).Rank), position)
		})
		return at
	}
	return find(first), find(past)
}

// withoutSources returns the member whose result would be made from no input, as the first of an
// exclusive scan's is, or -1.
func (l *Ledger) withoutSources() model.Rank {
	first, ok := l.FirstLive()
	if !ok || !l.row.Prefix {
		return -1
	}
	if begin, end := l.row.Sources(collective.Position{Members: l.LiveCount()}); begin < end {
		return -1
	}
	return first
}

// Results returns how many members get a result in each round.
func (l *Ledger) Results() int {
	switch {
	case l.row.Output.RootOnly:
		return 1
	case l.resultless >= 0:
		return l.LiveCount() - 1
	}
	return l.LiveCount()
}
