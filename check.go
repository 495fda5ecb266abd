package tilecheck

import (
	"context"
	"errors"
	"os"

	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Check judges the files and folders at some paths, of any format that `tilecheck check` takes. The path "-" is
// standard input. A violation is in the report; an error means that a file or an option is wrong.
// Once ctx is done, what is not yet decided is "cannot tell".
func Check(ctx context.Context, options Options, paths ...string) (reports.Report, error) {
	if len(paths) == 0 {
		return reports.Report{}, errors.New("there is no file to check")
	}
	laws, err := spec.NewFilter(options.Laws...)
	if err != nil {
		return reports.Report{}, err
	}
	header, err := options.header()
	if err != nil {
		return reports.Report{}, err
	}
	checker := commands.Checker{
		Laws:    laws,
		Header:  header,
		Listing: cast.Listing(options.Ordered),
		Program: commands.ProgramOptions{
			Assumptions: programs.Assumptions{Operator: options.Operator, Buffer: options.Buffer},
			Rounds:      max(options.Rounds, 0),
		},
		Flags: options.flags(),
		Stdin: os.Stdin,
	}
	return checker.Check(ctx, paths)
}
