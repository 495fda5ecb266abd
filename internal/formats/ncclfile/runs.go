package ncclfile

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/tilecheck/tilecheck/internal/waits"
)

// splitRuns puts files together that share a communicator's id, directly or through others. A file without any id
// goes with the first run of its folder.
func splitRuns(logs []*logFile) (runs [][]*logFile) {
	linked := make([][]int, len(logs))
	link := func(first map[string]int, key string, i int) {
		if _, ok := first[key]; !ok {
			first[key] = i
		}
		linked[i] = append(linked[i], first[key])
		linked[first[key]] = append(linked[first[key]], i)
	}
	firstWithID, firstInFolder := map[string]int{}, map[string]int{}
	var withoutID []int
	for i, log := range logs {
		for _, r := range log.records {
			if r.init != nil && r.init.id != "" {
				link(firstWithID, r.init.id, i)
			}
		}
		if linked[i] == nil {
			withoutID = append(withoutID, i)
		} else if _, ok := firstInFolder[filepath.Dir(log.name)]; !ok {
			firstInFolder[filepath.Dir(log.name)] = i
		}
	}
	for _, i := range withoutID {
		if len(firstWithID) == 0 {
			link(firstInFolder, "", i)
		} else {
			link(firstInFolder, filepath.Dir(logs[i].name), i)
		}
	}
	taken := map[int]bool{}
	for i := range logs {
		if taken[i] {
			continue
		}
		var run []*logFile
		for _, member := range slices.Sorted(maps.Keys(waits.Reach(linked, []int{i}))) {
			taken[member] = true
			run = append(run, logs[member])
		}
		runs = append(runs, run)
	}
	return runs
}
