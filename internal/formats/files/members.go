package files

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// SameMembers reports whether two lists hold the same ranks, in any order.
func SameMembers(a, b model.Members) bool {
	if a.Len() != b.Len() {
		return false
	}
	if first, ok := a.(model.Tile); ok && first.Consecutive() {
		if second, ok := b.(model.Tile); ok && second.Consecutive() {
			return first.Root() == second.Root()
		}
	}
	// Past the limit the members are refused later, whatever they are.
	for i := model.Index(0); int(i) < a.Len() && a.Len() <= model.MaxEnumerated; i++ {
		if _, ok := b.IndexOf(a.RankAt(i)); !ok {
			return false
		}
	}
	return true
}

// CountedMembers returns the ranks from 0 up to count.
func CountedMembers(count int) (model.Members, error) {
	if count < 1 {
		return nil, fmt.Errorf("%d is not a count of ranks", count)
	}
	return model.RowMajor(count)
}

// ParseMembers reads members typed as a count, "4", or as a list, "2,3,8-11" or "[4]".
func ParseMembers(text string) (model.Members, error) {
	if count, err := strconv.Atoi(strings.TrimSpace(text)); err == nil {
		return CountedMembers(count)
	} else if errors.Is(err, strconv.ErrRange) {
		return nil, fmt.Errorf("the count is not below the limit of %s", words.Limit(model.RankLimit))
	}
	var list spanList
	for _, item := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' }) {
		set, err := model.ParseRanks(item)
		if err == nil {
			err = model.CheckEnumerable(list.count + set.Len())
		}
		if err != nil {
			return nil, err
		}
		for rank := range set.All() {
			list.add(rank)
		}
	}
	switch len(list.inOrder) {
	case 0:
		return nil, errors.New("there are no members")
	case 1:
		return model.NewTile(list.inOrder[0].first, []int{list.count}, []int{1})
	}
	list.byRank = slices.SortedFunc(slices.Values(list.inOrder), func(a, b span) int { return cmp.Compare(a.first, b.first) })
	for i, next := range list.byRank[1:] {
		if next.first <= list.byRank[i].last {
			return nil, fmt.Errorf("rank %d is listed twice", next.first)
		}
	}
	return &list, nil
}

// spanList is members that were typed as ranges. Its memory follows the text, not the members.
type spanList struct {
	inOrder, byRank []span
	count           int
}

// span is consecutive ranks, the first of which is the member at index.
type span struct {
	first, last model.Rank
	index       model.Index
}

func (l *spanList) add(rank model.Rank) {
	if n := len(l.inOrder); n > 0 && l.inOrder[n-1].last == rank-1 {
		l.inOrder[n-1].last = rank
	} else {
		l.inOrder = append(l.inOrder, span{rank, rank, model.Index(l.count)})
	}
	l.count++
}

func (l *spanList) Len() int { return l.count }

func (l *spanList) RankAt(index model.Index) model.Rank {
	s := l.inOrder[sort.Search(len(l.inOrder), func(i int) bool { return l.inOrder[i].index > index })-1]
	return s.first + model.Rank(index-s.index)
}

func (l *spanList) IndexOf(rank model.Rank) (model.Index, bool) {
	i := sort.Search(len(l.byRank), func(i int) bool { return l.byRank[i].last >= rank })
	if i == len(l.byRank) || rank < l.byRank[i].first {
		return 0, false
	}
	return l.byRank[i].index + model.Index(rank-l.byRank[i].first), true
}
