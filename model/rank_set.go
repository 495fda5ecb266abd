package model

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
)

// RankSet is a set of ranks, stored as ranges. The zero value is empty. Copies share storage, so
// [RankSet.Clone] a set before changing a copy of it.
type RankSet struct {
	ranges []rankRange // ascending, with a gap between neighbours
}

type rankRange struct{ first, last Rank }

// Ranks returns the set of the given ranks, which may repeat and come in any order.
func Ranks(ranks ...Rank) RankSet {
	var set RankSet
	for _, rank := range slices.Sorted(slices.Values(ranks)) {
		set.Add(rank)
	}
	return set
}

// ParseRanks reads a set typed as "0,3,8-11".
func ParseRanks(text string) (RankSet, error) {
	var set RankSet
	text = strings.ReplaceAll(strings.Trim(text, "[] "), " - ", "-")
	for _, item := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' }) {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(from, 10, 62)
		last, lastErr := strconv.ParseUint(to, 10, 62)
		if firstErr != nil || lastErr != nil || first > last {
			return RankSet{}, fmt.Errorf("%q is not a rank below %s or a range such as 8-11", item, words.Limit(RankLimit))
		}
		set.AddRange(Rank(first), Rank(last))
	}
	return set, nil
}

// Add puts one rank in the set. Adding in ascending order is fastest.
func (s *RankSet) Add(rank Rank) { s.AddRange(rank, rank) }

// AddRange puts the ranks from first to last, both included, in the set.
func (s *RankSet) AddRange(first, last Rank) {
	switch end := len(s.ranges) - 1; {
	case first > last:
	case end < 0 || first-1 > s.ranges[end].last:
		s.ranges = append(s.ranges, rankRange{first, last})
	case first >= s.ranges[end].first:
		s.ranges[end].last = max(s.ranges[end].last, last)
	default:
		begin := s.search(first - 1)
		stop := begin
		for ; stop <= end && s.ranges[stop].first-1 <= last; stop++ {
			first, last = min(first, s.ranges[stop].first), max(last, s.ranges[stop].last)
		}
		s.ranges = slices.Replace(s.ranges, begin, stop, rankRange{first, last})
	}
}

// Clear empties the set and keeps its storage.
func (s *RankSet) Clear() { s.ranges = s.ranges[:0] }

// search finds the first range that ends at rank or later.
func (s RankSet) search(rank Rank) int {
	i, _ := slices.BinarySearchFunc(s.ranges, rank, func(r rankRange, rank Rank) int {
		return cmp.Compare(r.last, rank)
	})
	return i
}

// Contains reports whether rank is in the set.
func (s RankSet) Contains(rank Rank) bool {
	if len(s.ranges) == 0 {
		return false
	}
	i := s.search(rank)
	return i < len(s.ranges) && s.ranges[i].first <= rank
}

// Len returns the number of ranks in the set.
func (s RankSet) Len() int {
	count := 0
	for _, r := range s.ranges {
		count += int(r.last-r.first) + 1
	}
	return count
}

// All yields the ranks in ascending order.
func (s RankSet) All() iter.Seq[Rank] {
	return func(yield func(Rank) bool) {
		for _, r := range s.ranges {
			for i := range r.last - r.first + 1 {
				if !yield(r.first + i) {
					return
				}
			}
		}
	}
}

// Clone returns a set that shares no storage with s.
func (s RankSet) Clone() RankSet { return RankSet{slices.Clone(s.ranges)} }

// String writes the form that [ParseRanks] reads.
func (s RankSet) String() string {
	items := make([]string, len(s.ranges))
	for i, r := range s.ranges {
		switch r.last - r.first {
		case 0:
			items[i] = fmt.Sprint(r.first)
		case 1:
			items[i] = fmt.Sprintf("%d,%d", r.first, r.last)
		default:
			items[i] = fmt.Sprintf("%d-%d", r.first, r.last)
		}
	}
	return strings.Join(items, ",")
}
