// Package formats is the list of the kinds of file that can be checked. It tells which format a file is of,
// and which files must be read together. Each format has a package of its own below this one.
package formats

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/flightfile"
	"github.com/tilecheck/tilecheck/internal/formats/jobfile"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/formats/mscclfile"
	"github.com/tilecheck/tilecheck/internal/formats/mscclppfile"
	"github.com/tilecheck/tilecheck/internal/formats/ncclfile"
	"github.com/tilecheck/tilecheck/internal/formats/profilefile"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/formats/schedulefile"
	"github.com/tilecheck/tilecheck/internal/formats/tablefile"
	"github.com/tilecheck/tilecheck/internal/formats/tracefile"
	"github.com/tilecheck/tilecheck/internal/words"
)

// all is asked in order which format claims a file. Formats that look only at the head of a file go first,
// since the others read it whole.
var all = []*files.Format{
	flightfile.Format,
	jobfile.Format,
	castfile.Format,
	ncclfile.Format,
	profilefile.Format,
	mscclfile.Format,
	tracefile.Format,
	programfile.Format,
	mscclppfile.Format,
	schedulefile.Format,
	tablefile.Format,
}

// logAsList matches a log of JSON Lines that was saved as one JSON list, which would be taken for a list of schedules.
var logAsList = regexp.MustCompile(`^\s*\[\s*\{[^}]*"tilecheck-(casts|job)/`)

// Of returns the format of a file. The error for a file that no format claims says what it looks like.
func Of(file *files.File) (*files.Format, error) {
	if format := claimant(file); format != nil {
		return format, nil
	}
	return guess(file)
}

// claimant returns the format that is sure of a file, or nil.
func claimant(file *files.File) *files.Format {
	if format := first(func(f *files.Format) bool { return file.HasExtension(f.Extensions...) }); format != nil {
		return format
	}
	if logAsList.Match(file.LogHead()) {
		return nil
	}
	return first(func(f *files.Format) bool { return f.Claims != nil && f.Claims(file) })
}

// first returns the first format that passes a test, or nil.
func first(test func(*files.Format) bool) *files.Format {
	if i := slices.IndexFunc(all, test); i >= 0 {
		return all[i]
	}
	return nil
}

// guess is [Of] for a file that no format claims.
func guess(file *files.File) (*files.Format, error) {
	if logAsList.Match(file.LogHead()) {
		return nil, fmt.Errorf("%s: the log is one JSON list, but must have each object on a line of its own, as jq -c '.[]' writes it", file.Name)
	}
	if format := first(func(f *files.Format) bool { return f.Resembles != nil && f.Resembles(file) }); format != nil {
		return format, nil
	}
	source, err := file.Text()
	if err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%s: this is no format that can be checked: it looks like %s; the formats are %s",
		file.Name, appearance(source), names(func(*files.Format) bool { return true }))
}

// Read reads a file by itself, in whichever format it is.
func Read(ctx context.Context, file *files.File, flags files.Header) ([]files.Subject, error) {
	format, err := Of(file)
	if err != nil {
		return nil, err
	}
	return format.Read(ctx, []*files.File{file}, flags)
}

func names(listed func(*files.Format) bool) string {
	var names []string
	for _, format := range all {
		if listed(format) {
			names = append(names, format.Name)
		}
	}
	return words.List(names, 0)
}

// keysShown is how many keys of an unknown JSON object are enough to recognise it by.
const keysShown = 6

func appearance(source files.Source) string {
	if !source.IsJSON() {
		first, _, _ := bytes.Cut(bytes.TrimSpace(source.Text), []byte("\n"))
		return fmt.Sprintf("text that starts %.40q (%s)", bytes.TrimSpace(first), tablefile.Advice)
	}
	if declared := jsonfile.DeclaredFormat(source); declared != "" {
		return fmt.Sprintf("a file of the format %.40q", declared)
	}
	var keys []string
	for key, err := range jsonfile.FirstKeys(source) {
		if err != nil || len(keys) == keysShown {
			break
		}
		keys = append(keys, fmt.Sprintf("%.20q", key))
	}
	if keys == nil {
		return "an empty JSON object"
	}
	return `a JSON object with no "format" and no "steps", but with ` + words.List(keys, 0)
}
