// Package jobfile reads tilecheck's own format for a job: JSON Lines that any runtime can print.
package jobfile

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/job"
)

// Version is the "format" of a header.
const Version = "tilecheck-job/1"

// Format joins the files of one job into a [job.Job].
var Format = &files.Format{
	Name:     "job logs",
	OneRun:   true,
	Claims:   claims,
	InFolder: claims,
	JoinKey:  jobName,
	Read:     read,
}

func claims(file *files.File) bool {
	return strings.HasPrefix(jsonfile.DeclaredFormat(files.Source{Text: file.LogHead()}), "tilecheck-job/")
}

// jobName is the header's "job", or else the file's folder and its name without its numbers.
func jobName(file *files.File) string {
	var name string
	r := jsonfile.NewReader(files.Source{Text: file.LogHead()})
	_ = r.Object([]string{"job"}, func(string) (err error) { // reading the file reports what is wrong with it
		name, err = r.Text()
		return err
	})
	if name != "" {
		return "job " + name
	}
	return filepath.Join(filepath.Dir(file.Name), numbers.ReplaceAllString(filepath.Base(file.Name), "*"))
}

var numbers = regexp.MustCompile(`\d+`)

func read(ctx context.Context, group []*files.File, _ files.Header) ([]files.Subject, error) {
	group = files.Distinct(group)
	parts, err := files.ReadEach(ctx, group, func() func(*files.File) (*part, error) {
		return func(file *files.File) (*part, error) { return readPart(ctx, file) }
	})
	if ctx.Err() != nil {
		return []files.Subject{{Name: group[0].Name, Noun: job.Unread()}}, nil
	}
	if err != nil {
		return nil, err
	}
	j, err := assemble(parts)
	return []files.Subject{{Name: files.OneOrMany(files.Names(group)), Noun: j}}, err
}
