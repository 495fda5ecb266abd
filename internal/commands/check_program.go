package commands

import (
	"context"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// ProgramOptions is what the flags say about checking a program.
type ProgramOptions = programs.Assumptions

func (c Checker) checkProgram(ctx context.Context, p files.Program, base spec.Result) ([]spec.Result, error) {
	outcome, err := programs.Check(ctx, p.Program, c.Program)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", base.Subject, err)
	}
	if outcome.LeastBuffer != nil {
		outcome.LeastBuffer = new(max(*outcome.LeastBuffer, p.MinBuffer))
	}
	if len(p.Calls) > 0 {
		base.Bound = assumed(c.Program)
	}
	results := outcome.Results(c.Laws, base)
	for i := range results {
		if results[i].Verdict == spec.Inconclusive {
			results[i].Replay = "" // it would only say the same again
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
