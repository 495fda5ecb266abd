package flightfile

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
)

var numbers = regexp.MustCompile(`\d+`)

// runKeys are what may tell the dumps of two runs apart, coarsest first: the folder, the name but for its numbers,
// which may be a host's, and the name but for the rank.
var runKeys = []func(name string) string{
	filepath.Dir,
	func(name string) string { return numbers.ReplaceAllString(name, "") },
	func(name string) string { return numberedName.ReplaceAllString(name, "${1}${3}") },
}

// splitRuns takes dumps to be of one run unless two of them have the same rank.
func splitRuns(dumps []*dump, keys []func(string) string) (runs [][]*dump, err error) {
	slices.SortStableFunc(dumps, func(a, b *dump) int { return cmp.Compare(a.rank, b.rank) })
	twice := 1
	for twice < len(dumps) && dumps[twice].rank != dumps[twice-1].rank {
		twice++
	}
	if twice == len(dumps) {
		return [][]*dump{dumps}, nil
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s and %s are both dumps of rank %d", dumps[twice-1].log.File, dumps[twice].log.File, dumps[twice].rank)
	}
	byKey := map[string][]*dump{}
	for _, d := range dumps {
		key := keys[0](d.log.File)
		byKey[key] = append(byKey[key], d)
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		split, err := splitRuns(byKey[key], keys[1:])
		if err != nil {
			return nil, err
		}
		runs = append(runs, split...)
	}
	return runs, nil
}
