package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/memory"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// ProgramOptions is what the flags say about checking a program.
type ProgramOptions struct {
	programs.Assumptions
	// Rounds is how many times the program runs back to back. 0 leaves that to its format.
	Rounds int
}

func (c Checker) checkProgram(ctx context.Context, file files.Program, base spec.Result) ([]spec.Result, error) {
	results, err := c.programResults(ctx, file, base)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", base.Subject, err)
	}
	for i := range results {
		if results[i].Verdict == spec.Inconclusive {
			results[i].Replay = "" // it would only say the same again
		}
	}
	return results, nil
}

func (c Checker) programResults(ctx context.Context, file files.Program, base spec.Result) (_ []spec.Result, err error) {
	p, rounds := file.Program, cmp.Or(c.Program.Rounds, file.Rounds, 1)
	if len(p.Calls) > 0 {
		base.Bound = assumed(file, c.Program.Assumptions, rounds)
	}
	if len(p.Calls) > 0 && rounds > 1 {
		p, err = p.Repeat(rounds)
		if err != nil {
			return nil, err
		}
	}
	outcome, err := programs.Check(ctx, p, c.Program.Assumptions)
	if err != nil {
		return nil, err
	}
	if outcome.LeastBuffer != nil {
		outcome.LeastBuffer = new(max(*outcome.LeastBuffer, file.MinBuffer))
	}
	results := outcome.Results(c.Laws, base)
	if spec.Overall(results) == spec.Inconclusive && slices.ContainsFunc(outcome.Findings, programs.TimingDecides) {
		return results, searchOpenLaws(ctx, p, c.Program.Assumptions, results)
	}
	return results, nil
}

// searchOpenLaws has the explorer decide the results that one run left open.
func searchOpenLaws(ctx context.Context, p *program.Program, assume programs.Assumptions, results []spec.Result) error {
	var open []string
	for _, result := range results {
		if result.Verdict == spec.Inconclusive {
			open = append(open, string(result.Law))
		}
	}
	laws, err := spec.NewFilter(open...)
	if err != nil {
		return err
	}
	options := explore.Options{Operator: assume.Operator, Laws: laws, Memory: memory.Limit(ctx)}
	if assume.Buffer != nil && *assume.Buffer == 0 {
		options.Network = explore.Rendezvous
	} else if assume.Buffer != nil {
		options.Buffer = *assume.Buffer
	}
	searched, err := checkWithinBudget(ctx, explore.Program{Program: p}, options)
	if errors.Is(err, errUnbuilt) {
		return nil // what the one run said stands
	}
	for _, found := range searched {
		at := slices.IndexFunc(results, func(r spec.Result) bool { return r.Law == found.Law })
		found.Subject = results[at].Subject
		found.Bound = results[at].Bound + ", by a search of the interleavings"
		if found.Verdict == spec.Violated {
			found.Replay = results[at].Replay
		}
		results[at] = found
	}
	return err
}

// assumed says how far a verdict on a program goes.
func assumed(file files.Program, a programs.Assumptions, rounds int) string {
	buffer := "any number of messages"
	if a.Buffer != nil {
		buffer = words.Count(*a.Buffer, "message")
	}
	parts := []string{"all inputs", fmt.Sprintf("operator %v", a.Operator), "connections that hold " + buffer}
	return strings.Join(append(parts, programBounds(file, rounds)...), ", ")
}

// programBounds says how many rounds were judged, where that matters, and what the format takes for granted.
func programBounds(file files.Program, rounds int) []string {
	switch {
	case rounds > 1:
		return append([]string{words.Count(rounds, "round")}, file.Assumes...)
	case outlivesTheCall(file.Program):
		return append([]string{"one round (repeats were not checked: use --rounds 3)"}, file.Assumes...)
	}
	return file.Assumes
}

// outlivesTheCall reports whether a program uses flags or a peer's scratch, which the next call finds as they are.
func outlivesTheCall(p *program.Program) bool {
	for id, step := range p.Steps {
		if step.Kind.OneSided() && (step.Flag() != nil ||
			step.SrcRank(id.Rank) != id.Rank && step.Src.Buffer == program.Scratch ||
			step.DstRank(id.Rank) != id.Rank && step.Dst.Buffer == program.Scratch) {
			return true
		}
	}
	return false
}
