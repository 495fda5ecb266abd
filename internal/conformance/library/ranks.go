package library

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/model"
)

// ParseRankCounts reads sizes of communicator, such as "4", "1-6" or "2,5-8", and sorts them.
func ParseRankCounts(text string) ([]int, error) {
	set, err := model.ParseRanks(strings.ReplaceAll(text, "..", "-"))
	if err != nil || set.Len() == 0 || set.Contains(0) {
		return nil, errors.New("it is not a list of rank counts above 0, such as 4, 1-6 or 2,5-8")
	}
	var counts []int
	for n := range set.All() {
		if n > MaxRanks {
			return nil, fmt.Errorf("it is past the limit of %d ranks", MaxRanks)
		}
		counts = append(counts, int(n))
	}
	return counts, nil
}

// rankCounts writes what [ParseRankCounts] reads.
func rankCounts(counts []int) string {
	var set model.RankSet
	for _, n := range counts {
		set.Add(model.Rank(n))
	}
	return set.String()
}
