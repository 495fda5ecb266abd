package commands

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/check/loading"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// MSCCLOptions is what the flags say about checking MSCCL XML.
type MSCCLOptions struct {
	// Runtime, if set, must load the file, and is the only one whose sizes are judged.
	Runtime *msccl.Runtime
	// BufferGiven tells --buffer unbounded from no --buffer at all.
	BufferGiven bool
}

func (o MSCCLOptions) runtimes(file *msccl.File) []*msccl.Runtime {
	if o.Runtime != nil {
		return []*msccl.Runtime{o.Runtime}
	}
	return file.Runners()
}

// judgesSizes reports whether a file's protocol and sizes decide its connections and messages.
func (o MSCCLOptions) judgesSizes(file files.Program) bool {
	return file.MSCCL != nil && file.MSCCL.Protocol != "" && !o.BufferGiven
}

// checkMSCCL judges one mode of a file as the runtimes would load and run it.
func (c Checker) checkMSCCL(ctx context.Context, file files.Program, base spec.Result) ([]spec.Result, error) {
	results, err := c.checkAsRun(ctx, file, base)
	if err != nil {
		return nil, err
	}
	if file.MSCCL.Written != nil && spec.Overall(results) == spec.Violated {
		written := file
		written.Program = file.MSCCL.Written
		expected, err := c.checkAsRun(ctx, written, base)
		if err != nil {
			return nil, err
		}
		blameSurprises(results, expected, file.MSCCL.Surprises)
	}
	if c.MSCCL.Runtime == nil {
		return results, nil
	}
	loaded, err := loading.Checks.Run(ctx, loading.Subject{File: file.MSCCL.File, Runtime: c.MSCCL.Runtime})
	base.Bound = c.MSCCL.Runtime.Name + " with its default limits"
	return append(loaded.Results(c.Laws, base), results...), err
}

func (c Checker) checkAsRun(ctx context.Context, file files.Program, base spec.Result) ([]spec.Result, error) {
	if !c.MSCCL.judgesSizes(file) || c.Program.Buffer != nil {
		return c.checkProgram(ctx, file, base)
	}
	c.Program.Buffer = new(file.MSCCL.Protocol.Capacity())
	sweep, err := sweepSizes(file, c.MSCCL.runtimes(file.MSCCL.File), func(cut *program.Program) ([]spec.Result, error) {
		return c.checkProgram(ctx, files.Program{Program: cut, MinBuffer: file.MinBuffer}, base)
	})
	if err != nil {
		return nil, err
	}
	return sweep.summary(), nil
}

// blameSurprises gives the cause of each violation that the steps as they are written would not have.
func blameSurprises(results, asWritten []spec.Result, surprises []string) {
	for i := range results {
		if results[i].Verdict == spec.Violated && asWritten[i].Verdict == spec.Holds {
			lead(&results[i], "the steps are not run as they are written: "+strings.Join(surprises, "; ")+". So ")
		}
	}
}

// lead puts some text before the first finding of a result, if it has one.
func lead(result *spec.Result, text string) {
	if len(result.Findings) == 0 {
		return
	}
	result.Findings = slices.Clone(result.Findings)
	result.Findings[0].Message = text + result.Findings[0].Message
	result.Message = result.Findings.String()
}

// notes says what a verdict on MSCCL XML does not: who cannot load the file, and who would never use it.
func (o MSCCLOptions) notes(subjects []files.Subject) []string {
	if len(subjects) == 0 {
		return nil
	}
	mode, _ := subjects[0].Noun.(files.Program)
	if mode.MSCCL == nil && o.Runtime != nil {
		return []string{subjects[0].Name + ": --runtime was ignored, since it is only for MSCCL XML"}
	}
	if mode.MSCCL == nil {
		return nil
	}
	file := mode.MSCCL.File
	var notes []string
	if o.Runtime == nil {
		notes = loadingNotes(file)
	}
	idle := slices.DeleteFunc(slices.Clone(o.runtimes(file)), file.Picks)
	if len(idle) > 0 {
		notes = append(notes, words.List(idle, len(idle))+" would never use it, since no size lies between its "+
			"minBytes and maxBytes; it is judged with no upper limit")
	}
	notes = append(notes, file.Surprises...)
	for i := range notes {
		notes[i] = file.Name + ": " + notes[i]
	}
	return notes
}

// loadingNotes gives one note for the runtimes that have the same first obstacle.
func loadingNotes(file *msccl.File) (notes []string) {
	var obstacles []msccl.Obstacle
	stopped := map[msccl.Obstacle][]*msccl.Runtime{}
	for _, runtime := range msccl.Runtimes {
		if file.Loads(runtime) {
			continue
		}
		first := file.Obstacles[runtime][0]
		if stopped[first] == nil {
			obstacles = append(obstacles, first)
		}
		stopped[first] = append(stopped[first], runtime)
	}
	for _, obstacle := range obstacles {
		runtimes := stopped[obstacle]
		who := words.List(runtimes, len(runtimes)) + " cannot"
		if len(runtimes) == len(msccl.Runtimes) {
			who = "no runtime can"
		}
		notes = append(notes, fmt.Sprintf("%s load it (line %d): %s", who, obstacle.Line, obstacle.Why))
	}
	return notes
}
