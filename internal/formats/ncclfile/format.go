// Package ncclfile reads what NCCL and RCCL print with NCCL_DEBUG=INFO: a file for each process, or all mixed in one.
package ncclfile

import (
	"bytes"
	"context"
	"os"
	"regexp"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/flightfile"
	"github.com/tilecheck/tilecheck/internal/formats/profilefile"
	"github.com/tilecheck/tilecheck/internal/job"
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
