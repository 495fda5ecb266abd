// Package commands is what each command does, apart from its flags and its exit code.
package commands

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Checker judges files from anywhere.
type Checker struct {
	Laws spec.Filter
	// Header overrides what the files say.
	Header  files.Header
	Listing cast.Listing
	// Only, if above 0, picks one schedule of a file that has many, counting from 1.
	Only    int
	Trace   TraceOptions
	Program ProgramOptions
	MSCCL   MSCCLOptions
	// Flags is the flags as they were typed, for replay commands.
	Flags []string
	Stdin io.Reader
}

// Check judges each file, and the files of each folder. An error means that an input is wrong.
func (c Checker) Check(ctx context.Context, paths []string) (reports.Report, error) {
	var results []spec.Result
	var notes []string
	for input, err := range formats.Inputs(paths, c.Stdin) {
		if err != nil {
			return reports.Report{}, err
		}
		report, err := c.checkInput(ctx, input)
		report, err = c.mindKeys(ctx, input, report, err)
		if err != nil {
			return reports.Report{}, err
		}
		results = append(results, report.Results...)
		notes = append(notes, report.Notes...)
	}
	report := reports.New("check", sweep.DefaultSeed, results)
	report.Notes = notes
	return report, nil
}

func (c Checker) checkInput(ctx context.Context, input formats.Input) (reports.Report, error) {
	subjects, err := input.Read(ctx, c.Header)
	if err != nil {
		return reports.Report{}, err
	}
	var results []spec.Result
	for _, subject := range subjects {
		judged, err := c.judge(ctx, subject, input.Paths)
		if err != nil {
			return reports.Report{}, err
		}
		if len(judged) == 0 {
			return reports.Report{}, fmt.Errorf("%s: %w", input.Paths[0], check.ErrNoLaw)
		}
		results = append(results, judged...)
	}
	report := reports.New("check", sweep.DefaultSeed, results)
	report.Notes = c.MSCCL.notes(subjects)
	return report, nil
}

// judge hands a subject, which was read from some paths, to the checker of its noun.
func (c Checker) judge(ctx context.Context, subject files.Subject, paths []string) ([]spec.Result, error) {
	base := spec.Result{Subject: subject.Name, Evidence: spec.Observed, Cases: 1, Replay: c.replay(paths)}
	switch noun := subject.Noun.(type) {
	case files.Schedules:
		return c.checkSchedules(ctx, subject.Name, noun)
	case model.Traffic:
		return c.checkTraffic(noun, base), nil
	case model.Trace:
		return c.Trace.judge(ctx, noun, c.Laws, base)
	case *castlog.Log:
		return c.Trace.judgeCasts(ctx, noun, c.Laws, base)
	case *job.Job:
		return c.checkJob(ctx, noun, base)
	case files.Program:
		if noun.MSCCL != nil {
			return c.checkMSCCL(ctx, noun, base)
		}
		return c.checkProgram(ctx, noun, base)
	}
	panic(fmt.Sprintf("no checker judges a %T", subject.Noun))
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
