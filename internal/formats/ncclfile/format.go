// Package ncclfile reads what NCCL and RCCL print with NCCL_DEBUG=INFO: a file for each process, or all mixed in one.
package ncclfile

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/flightfile"
	"github.com/tilecheck/tilecheck/internal/formats/profilefile"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/waits"
)

// Format joins the logs of one run into a [job.Job].
var Format = &files.Format{
	Name:     "NCCL logs",
	OneRun:   true,
	Claims:   claims,
	InFolder: claims,
	// A job's output often lies beside its dumps or profiles. It is still read if it is named.
	YieldsTo: []*files.Format{flightfile.Format, profilefile.Format},
	JoinKey:  func(*files.File) string { return "" },
	Read:     read,
}

var (
	anyRecord = regexp.MustCompile(`:\d+:\d+ \[\d+\] NCCL INFO `)
	// otherFormat matches the start of a JSON or XML file, which may quote a record without being a log.
	otherFormat = regexp.MustCompile(`^\s*(\[\s*)?(\{\s*"|<[?!a-z])`)
)

// claims looks for a record. A job may print much before its first, so a file that is named as a log is searched to its end.
func claims(file *files.File) bool {
	head := file.LogHead()
	namedAsLog := file.HasExtension(".log", ".out", ".err")
	if otherFormat.Match(head) && !namedAsLog {
		return false
	}
	if bytes.Contains(head, marker) {
		return anyRecord.Match(head)
	}
	if info, err := os.Stat(file.Name); err != nil || !info.Mode().IsRegular() || !namedAsLog {
		return false
	}
	found := false
	_ = eachLine(files.Named(file.Name, nil), func(line []byte, _ int, _ bool) bool { // a file that cannot be read is not claimed
		found = bytes.Contains(line, marker) && anyRecord.Match(line)
		return !found
	})
	return found
}

func read(ctx context.Context, group []*files.File, _ files.Header) ([]files.Subject, error) {
	group = files.Distinct(group)
	logs, err := files.ReadEach(ctx, group, func() func(*files.File) (*logFile, error) {
		return func(file *files.File) (*logFile, error) { return readFile(ctx, file) }
	})
	if ctx.Err() != nil {
		return []files.Subject{{Name: group[0].Name, Noun: job.Unread()}}, nil
	}
	if err != nil {
		return nil, err
	}
	var subjects []files.Subject
	for _, run := range splitRuns(logs) {
		var names []string
		for _, log := range run {
			names = append(names, log.name)
		}
		subjects = append(subjects, files.Subject{Name: files.OneOrMany(names), Noun: assemble(run)})
	}
	return subjects, nil
}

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
