package commands

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Checker judges files from anywhere.
type Checker struct {
	Laws spec.Filter
	// Header overrides what the files say.
	Header  formats.Header
	Listing cast.Listing
	// Only, if above 0, picks one schedule of a file that has many, counting from 1.
	Only    int
	Trace   TraceOptions
	Program ProgramOptions
	// Flags is the flags as they were typed, for replay commands.
	Flags []string
	Stdin io.Reader
}

// Check judges each file, and each folder of profiles. An error means that an input is wrong.
func (c Checker) Check(ctx context.Context, paths []string) (reports.Report, error) {
	var results []spec.Result
	var runs [][]formats.Source // profiles, grouped by run
	given := paths
	paths, err := expandFolders(given)
	if err != nil {
		return reports.Report{}, err
	}
	for _, path := range paths {
		source, err := formats.Load(path, c.Stdin)
		if err != nil {
			return reports.Report{}, err
		}
		var judged []spec.Result
		switch source.Kind() {
		case formats.Profile:
			runs = addProfile(runs, source)
			continue
		case formats.Trace:
			judged, err = c.checkTrace(ctx, source)
		case formats.Program, formats.MSCCL:
			judged, err = c.checkProgram(ctx, source)
		case formats.ScheduleJSON, formats.ScheduleTable:
			judged, err = c.checkSchedules(ctx, source)
		}
		if err != nil {
			return reports.Report{}, err
		}
		if len(judged) == 0 {
			return reports.Report{}, fmt.Errorf("%s: %w", path, check.ErrNoLaw)
		}
		results = append(results, judged...)
	}
	for _, run := range runs {
		judged, err := c.checkProfiles(run, given)
		if err != nil {
			return reports.Report{}, err
		}
		results = append(results, judged...)
	}
	return reports.New("check", sweep.DefaultSeed, results), nil
}

// replay is the command that checks files again with the same flags, and more.
func (c Checker) replay(paths []string, more ...string) string {
	args := slices.Concat([]string{"tilecheck", "check"}, c.Flags, more)
	for _, path := range paths {
		if strings.HasPrefix(path, "-") && path != "-" {
			path = "./" + path
		}
		args = append(args, path)
	}
	return words.Command(args...)
}

func expandFolders(paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil || path == "-" {
			files = append(files, path) // not a folder; loading it says what else is wrong
			continue
		}
		before := len(files)
		for _, entry := range entries {
			if strings.EqualFold(filepath.Ext(entry.Name()), ".prof") {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s: the folder has no .prof file; name other files one by one", path)
		}
	}
	return files, nil
}
