package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/storyfile"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// keysTried is how many near misses of one file are tried. With more, it cannot tell.
const keysTried = 8

// Judging makes the report of one file.
type Judging func(files.Source) (reports.Report, error)

// MindingKeys judges a file, and says which of its keys were ignored. If some look like misspellings it
// judges the file again with them corrected, and where that changes the verdict it cannot tell.
func MindingKeys(source files.Source, judge Judging) (reports.Report, error) {
	report, err := judge(source)
	return mindKeys(source, report, err, func(keys ...*files.IgnoredKey) (reports.Report, error) {
		return judge(source.Corrected(keys...))
	})
}

// RunMindingKeys is [Exploration.Run] under [MindingKeys].
func (e Exploration) RunMindingKeys(ctx context.Context) (reports.Report, *storyfile.Story, error) {
	report, story, err := e.Run(ctx)
	if e.Source == nil {
		return report, story, err
	}
	report, err = mindKeys(*e.Source, report, err, func(keys ...*files.IgnoredKey) (reports.Report, error) {
		again := e
		again.Source = new(e.Source.Corrected(keys...))
		report, _, err := again.Run(ctx)
		return report, err
	})
	return report, story, err
}

// mindKeys is [MindingKeys] for an input of check: one text, or some logs that were read a line at a time.
func (c Checker) mindKeys(ctx context.Context, input formats.Input, report reports.Report, err error) (reports.Report, error) {
	c.Trace.History = "" // a trial writes nothing
	again := func(corrected ...*files.File) (reports.Report, error) {
		return c.checkInput(ctx, formats.Input{Format: input.Format, Files: corrected, Paths: input.Paths})
	}
	inLogs := files.IgnoredIn(input.Files)
	if source, ok := input.Files[0].Loaded(); ok && len(input.Files) == 1 && inLogs.Keys == nil {
		return mindKeys(source, report, err, func(keys ...*files.IgnoredKey) (reports.Report, error) {
			return again(files.Holding(source.Corrected(keys...)))
		})
	}
	logs := files.Source{Name: files.OneOrMany(files.Names(input.Files)), Ignored: inLogs}
	return mindKeys(logs, report, err, func(keys ...*files.IgnoredKey) (reports.Report, error) {
		var corrected []*files.File
		for _, log := range input.Files {
			corrected = append(corrected, log.Corrected(keys...))
		}
		if slices.Contains(corrected, nil) {
			return reports.Report{}, errPipe
		}
		return again(corrected...)
	})
}

// NotingKeys is [MindingKeys] for a file that shaped a run which is too costly to make again. A near miss
// of any key but the harmless ones takes a pass away.
func NotingKeys(source files.Source, report reports.Report, harmless ...string) reports.Report {
	if note := source.IgnoredNote(); note != "" {
		report.Notes = append(report.Notes, note)
	}
	suspects := slices.DeleteFunc(source.Ignored.NearMisses(), func(key *files.IgnoredKey) bool {
		return slices.Contains(harmless, key.Meant)
	})
	if len(suspects) == 0 || report.Verdict != spec.Holds {
		return report
	}
	return doubted(report, source.Name+": "+suggestions(source, suspects))
}

// rejudging judges some input again, as if some near misses were spelt as they may have been meant.
type rejudging func(...*files.IgnoredKey) (reports.Report, error)

// errPipe is a rejudging's error for an input that is gone.
var errPipe = errors.New("a pipe cannot be read again")

// mindKeys is [MindingKeys] for an input that has been judged already.
func mindKeys(source files.Source, report reports.Report, err error, judge rejudging) (reports.Report, error) {
	suspects := source.Ignored.NearMisses()
	if err != nil {
		if len(suspects) > 0 {
			err = fmt.Errorf("%w; %s", err, suggestions(source, suspects))
		}
		return report, err
	}
	if note := source.IgnoredNote(); note != "" {
		report.Notes = append(report.Notes, note)
	}
	if len(suspects) > keysTried {
		return doubted(report, suggestions(source, suspects)), nil
	}
	var misspelt []*files.IgnoredKey
	changes := false
	for _, key := range suspects {
		corrected, err := judge(key)
		if errors.Is(err, errPipe) {
			return doubted(report, suggestions(source, suspects)+" A log that is piped in cannot be read again to try that"), nil
		}
		if !isInValueOf(key.Meant, err) { // else, like "link": "nvlink", it holds something of its own
			misspelt = append(misspelt, key)
			changes = changes || err != nil || corrected.Verdict != report.Verdict
		}
	}
	if len(misspelt) > 1 && !changes {
		corrected, err := judge(misspelt...)
		changes = err != nil || corrected.Verdict != report.Verdict
	}
	switch {
	case changes:
		return doubted(report, suggestions(source, misspelt)+" That would change the verdict"), nil
	case len(misspelt) > 0:
		report.Notes = append(report.Notes, source.Name+": "+suggestions(source, misspelt)+" The verdict is the same either way")
	}
	return report, nil
}

func isInValueOf(key string, err error) bool {
	for {
		inValue, ok := errors.AsType[*files.ValueError](err)
		if !ok || inValue.Key == key {
			return ok
		}
		err = inValue.Err
	}
}

func suggestions(source files.Source, keys []*files.IgnoredKey) string {
	var all []string
	for _, key := range keys[:min(len(keys), keysTried)] {
		all = append(all, source.Suggestion(key))
	}
	return strings.Join(all, " And ")
}

// doubted turns each result into "cannot tell", and gives the reason once.
func doubted(report reports.Report, why string) reports.Report {
	var results []spec.Result
	for _, result := range report.Results {
		if slices.ContainsFunc(results, func(r spec.Result) bool { return r.Law == result.Law }) {
			continue
		}
		open := spec.Result{
			Law: result.Law, Subject: report.Results[0].Subject, Verdict: spec.Inconclusive, Evidence: spec.Observed,
			Cases: result.Cases, Message: why,
		}
		if len(results) > 0 {
			open.Follows = results[0].Law
			open.Message = "follows from " + string(open.Follows)
		}
		results = append(results, open)
	}
	report.Results = results
	report.Verdict = spec.Inconclusive
	return report
}
