package commands

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// ProgramOptions is what the flags say about checking a program.
type ProgramOptions = programs.Assumptions

func (c Checker) checkProgram(ctx context.Context, source formats.Source) ([]spec.Result, error) {
	modes, err := formats.ReadPrograms(source)
	if err != nil {
		return nil, err
	}
	var results []spec.Result
	for _, p := range modes {
		if flag := contradicted(p, c.Header); flag != "" {
			return nil, fmt.Errorf("%s: %s differs from what the program is written for", source.Name, flag)
		}
		report, err := programs.Run(ctx, p, c.Program)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source.Name, err)
		}
		if least := report.LeastBuffer; least != nil && source.Kind() == formats.MSCCL {
			*least = max(*least, 1) // its runtimes have no rendezvous
		}
		base := spec.Result{Subject: source.Name, Evidence: spec.Observed, Cases: 1, Replay: c.replay([]string{source.Name})}
		if len(modes) > 1 {
			base.Subject += map[bool]string{true: " (in place)", false: " (out of place)"}[p.Ranks[0].InPlace]
		}
		if len(p.Calls) > 0 {
			base.Bound = assumed(c.Program)
		}
		for _, result := range report.Findings.Results(c.Laws.Among(programs.Laws(p, c.Program.Operator)), base) {
			if result.Law == spec.ProgramDeadlock {
				result.LeastBuffer = report.LeastBuffer
			}
			if result.Law == spec.ProgramDeadlock && result.Verdict == spec.Violated {
				result.Figure = &spec.Figure{Waits: report.Waits}
			}
			if result.Law != spec.ProgramDeadlock && result.Law.Family() != "call" && result.Verdict == spec.Violated {
				result.Figure = programFigure(ctx, p, result.Findings)
			}
			if result.Verdict == spec.Inconclusive {
				result.Replay = "" // it would only say the same again
			}
			results = append(results, result)
		}
	}
	return results, nil
}

func assumed(a ProgramOptions) string {
	buffer := "any number of messages"
	if a.Buffer != nil {
		buffer = words.Count(*a.Buffer, "message")
	}
	return fmt.Sprintf("all inputs, operator %v, connections that hold %s", a.Operator, buffer)
}

// contradicted names a flag that disagrees with a program. A flag cannot override it, as it does a
// schedule's header, because the steps fit only their own call.
func contradicted(p *program.Program, flags formats.Header) string {
	if flags.Down != nil && flags.Down.Len() > 0 {
		return "--down"
	}
	for _, call := range p.Calls {
		members := model.Group{Members: call.Members}
		switch {
		case flags.Op != "" && flags.Op != call.Op:
			return "--op"
		case flags.Entries != nil && call.Op.Rooted() && flags.Entries[0] != call.Root:
			return "--root"
		case flags.Members != nil && (flags.Members.Len() != call.Members.Len() ||
			!slices.Equal(slices.Collect(model.Group{Members: flags.Members}.Live()), slices.Collect(members.Live()))):
			return "--ranks or --tile"
		}
	}
	return ""
}
