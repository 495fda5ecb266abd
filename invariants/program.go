package invariants

import (
	"context"

	"github.com/tilecheck/tilecheck/internal/check/calls"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// CallLaws returns the laws that [Calls] checks.
func CallLaws() []spec.Law {
	return calls.Laws()
}

// Calls checks what each rank passes to its calls, which block unless they say otherwise. Every call must have
// its Members. Nothing is allocated for the data, so counts may be of any size.
func Calls(byRank map[model.Rank][]model.Arguments) spec.Findings {
	return calls.Compare(byRank)
}

// Assumptions is what a program may rely on. The zero value is a [spec.Float] operator and
// connections without a bound.
type Assumptions struct {
	Operator spec.Operator
	// Buffer, if set, is how many messages a connection holds. With 0 a send is a rendezvous.
	Buffer *int
}

// ProgramReport is what one run of a program shows.
type ProgramReport struct {
	Findings spec.Findings
	// LeastBuffer is the fewest messages that a connection must hold for the program to finish.
	// It is nil if no number is enough, or if timing decides.
	LeastBuffer *int
	// Waits is the heart of a deadlock.
	Waits []spec.Wait
}

// ProgramLaws returns the laws that [Program] checks on p.
func ProgramLaws(p *program.Program, operator spec.Operator) []spec.Law {
	return programs.Laws(p, operator)
}

// Program runs a program once on provenance values, which decides [ProgramLaws] for all inputs and all
// timings, unless timing decides which send a receive matches: then, or once ctx is done, it cannot tell.
// A program with arguments but no calls and no steps has only its arguments checked.
// The error says why a program cannot be run at all.
func Program(ctx context.Context, p *program.Program, assume Assumptions) (ProgramReport, error) {
	report, err := programs.Run(ctx, p, programs.Assumptions(assume))
	return ProgramReport{Findings: report.Findings, LeastBuffer: report.LeastBuffer, Waits: report.Waits}, err
}
