package main

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/mpi"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/reports"
)

// mpiFlags are the flags of conform that test an MPI library.
type mpiFlags struct {
	on           bool
	ops, skipped []string
	driver       mpi.Driver
	partial      library.Options
}

func (f *mpiFlags) register(cmd *cobra.Command) {
	flags, options := cmd.Flags(), &f.partial
	flags.BoolVar(&f.on, "mpi", false, "test an MPI library's collectives; COMMAND is its launcher, without -n")
	flags.Var(flagOf(&f.driver.Compiler, "COMMAND", "", mpi.ParseCompiler), "mpicc",
		"with --mpi, the library's C compiler (default mpicc)")
	flags.Var(flagOf(&options.Ranks, "COUNTS", "", library.ParseRankCounts), "ranks",
		"with --mpi, the rank counts to test, such as 4 or 2,5-8 (default 1-6)")
	flags.StringSliceVar(&f.ops, "op", nil, "with --mpi, test only `OP`, such as reduce or MPI_Igatherv")
	flags.StringSliceVar(&f.skipped, "skip-op", nil, "with --mpi, leave out `OP`; the report says so")
	flags.Var(flagOf(&options.Case, "JSON", "", optional(mpi.ParseCase)), "mpi-case",
		"with --mpi, make only this call, a counterexample from a report")
	cmd.MarkFlagsMutuallyExclusive("mpi-case", "op")
	cmd.MarkFlagsMutuallyExclusive("mpi-case", "skip-op")
}

// chosen is also true of a flag that needs --mpi, so that run refuses it rather than nobody reading it.
func (f *mpiFlags) chosen() bool {
	return f.on || f.ops != nil || f.skipped != nil ||
		f.driver.Compiler != nil || f.partial.Ranks != nil || f.partial.Case != nil
}

func (f *mpiFlags) run(
	ctx context.Context, launcher []string, timeout time.Duration, options sweep.Options,
) (_ reports.Report, err error) {
	if !f.on {
		return reports.Report{}, errors.New("--mpicc, --ranks, --op, --skip-op and --mpi-case need --mpi")
	}
	all := f.partial
	all.Options = options
	all.Timeout = timeout
	all.Functions, err = mpi.ParseFunctions(f.ops)
	if err != nil {
		return reports.Report{}, fmt.Errorf("--op: %w", err)
	}
	all.Skipped, err = mpi.ParseFunctions(f.skipped)
	if err != nil {
		return reports.Report{}, fmt.Errorf("--skip-op: %w", err)
	}
	// A closed terminal must end the ranks too.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	f.driver.Launcher = launcher
	defer f.driver.Close()
	return library.Run(ctx, &f.driver, all)
}
