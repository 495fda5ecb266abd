package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/mpi"
	"github.com/tilecheck/tilecheck/internal/conformance/library/torch"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// libraryFlags are the flags of conform that test a real library.
type libraryFlags struct {
	isMPI, isTorch      bool
	mpi                 mpi.Driver
	torch               torch.Driver
	ops, skipped, views []string
	reproducers         string
	options             library.Options
}

// The flags that need --mpi, those that need --torch, and those that need one of them.
var (
	mpiOnly     = []string{"mpicc", "algorithms", "mpi-case"}
	torchOnly   = []string{"backend", "device", "import", "view", "torch-case"}
	libraryOnly = []string{"ranks", "op", "skip-op", "reproducers"}
)

func (f *libraryFlags) register(cmd *cobra.Command) {
	flags, options := cmd.Flags(), &f.options
	flags.BoolVar(&f.isMPI, "mpi", false, "test an MPI library's collectives; COMMAND is its launcher, without -n")
	flags.Var(flagOf(&f.mpi.Compiler, "COMMAND", "", mpi.ParseCompiler), "mpicc",
		"with --mpi, the library's C compiler (default mpicc)")
	flags.BoolVar(&f.mpi.Algorithms, "algorithms", false, "with --mpi, force each of Open MPI's algorithms in turn")
	flags.Var(flagOf(&options.Case, "JSON", "", optional(mpi.ParseCase)), "mpi-case",
		"with --mpi, make only this call, a counterexample from a report")

	flags.BoolVar(&f.isTorch, "torch", false, "test the collectives of torch.distributed; COMMAND is a Python that has PyTorch")
	flags.StringVar(&f.torch.Backend, "backend", torch.DefaultBackend, "with --torch, the `NAME` of the backend")
	flags.StringVar(&f.torch.Device, "device", torch.DefaultDevice, "with --torch, the `DEVICE` of the tensors")
	flags.StringSliceVar(&f.torch.Imports, "import", nil, "with --torch, first load your own backend or wrapper from `MODULE`")
	flags.StringSliceVar(&f.views, "view", nil, "with --torch, use only tensors of this `KIND`: contiguous, strided or transposed")
	flags.Var(flagOf(&options.Case, "JSON", "", optional(f.torch.Describe().ParseCase)), "torch-case",
		"with --torch, make only this call, a counterexample from a report")

	flags.Var(flagOf(&options.Ranks, "COUNTS", "", library.ParseRankCounts), "ranks",
		"with --mpi or --torch, the rank counts to test, such as 4 or 2,5-8 (default 1-6)")
	flags.StringSliceVar(&f.ops, "op", nil, "with --mpi or --torch, test only `OP`, such as reduce, MPI_Igatherv or all_reduce")
	flags.StringSliceVar(&f.skipped, "skip-op", nil, "with --mpi or --torch, leave out `OP`; the report says so")
	flags.StringVar(&f.reproducers, "reproducers", "",
		"with --mpi or --torch, write a stand-alone program for each failure into `FOLDER`")
}

// chosen is also true of a flag that needs a library, so that it is refused rather than nobody reading it.
func (f *libraryFlags) chosen(cmd *cobra.Command) bool {
	return f.isMPI || f.isTorch || slices.ContainsFunc(slices.Concat(mpiOnly, torchOnly, libraryOnly), cmd.Flags().Changed)
}

func (f *libraryFlags) refuseMisfits(cmd *cobra.Command, writesKnown bool) error {
	var errs []error
	refuse := func(when bool, why string, names ...string) {
		if when {
			errs = append(errs, refuseFlags(cmd, why, names...))
		}
	}
	refuse(f.isMPI, "does not go with --mpi", "torch", "level", "case")
	refuse(f.isTorch, "does not go with --torch", "level", "case")
	refuse(!f.isMPI, "needs --mpi", mpiOnly...)
	refuse(!f.isTorch, "needs --torch", torchOnly...)
	refuse(!f.isMPI && !f.isTorch, "needs --mpi or --torch", libraryOnly...)
	refuse(f.options.Case != nil, "does not go with a single case", "op", "skip-op", "view", "known-failures", "write-known-failures")
	refuse(writesKnown, "would leave --write-known-failures with only some of the faults", "shard")
	return cmp.Or(errs...)
}

// closingDriver is a driver that has files and processes to clear away.
type closingDriver interface {
	library.Driver
	Close()
}

// driver picks the driver, and reads the flags whose words depend on it.
func (f *libraryFlags) driver(command []string) (driver closingDriver, err error) {
	f.mpi.Launcher = command
	f.torch.Interpreter = command
	driver = &f.mpi
	parseFunctions := mpi.ParseFunctions
	if f.isTorch {
		driver = &f.torch
		parseFunctions = torch.ParseFunctions
	}
	if c := f.options.Case; c != nil && slices.ContainsFunc(c.Calls(), func(c library.Case) bool { return c.Algorithm != "" }) {
		f.mpi.Algorithms = true
	}
	f.options.Functions, err = parseFunctions(f.ops)
	if err != nil {
		return nil, fmt.Errorf("--op: %w", err)
	}
	f.options.Skipped, err = parseFunctions(f.skipped)
	if err != nil {
		return nil, fmt.Errorf("--skip-op: %w", err)
	}
	f.options.Views, err = torch.ParseViews(f.views)
	if err != nil {
		return nil, fmt.Errorf("--view: %w", err)
	}
	return driver, nil
}

func (f *conformFlags) testLibrary(cmd *cobra.Command, command []string) error {
	if err := f.library.refuseMisfits(cmd, f.writeKnown != ""); err != nil {
		return err
	}
	driver, err := f.library.driver(command)
	if err != nil {
		return err
	}
	options := f.library.options
	options.Timeout = f.options.Timeout
	if f.known != "" {
		source, err := files.Load(f.known, os.Stdin)
		if err != nil {
			return err
		}
		options.Known, err = driver.Describe().ReadKnownFailures(source)
		if err != nil {
			return err
		}
	}
	if f.library.reproducers != "" {
		if err := os.MkdirAll(f.library.reproducers, 0o777); err != nil {
			return fmt.Errorf("--reproducers: %w", err)
		}
	}
	return f.checking.run(cmd, func(ctx context.Context, laws spec.Filter) (reports.Report, error) {
		ctx, stop := untilHangUp(ctx)
		defer stop()
		defer driver.Close()
		options.Options = f.sweep.options(laws)
		found, err := library.Run(ctx, driver, options)
		if err != nil {
			return reports.Report{}, err
		}
		err = errors.Join(f.library.writeReproducers(&found.Report), writeFailures(f.writeKnown, found.Failures, &found.Report))
		return found.Report, err
	})
}

// writeReproducers numbers the programs in the order of the report.
func (f *libraryFlags) writeReproducers(report *reports.Report) error {
	programs := 0
	for _, result := range report.Results {
		if result.Reproducer == nil {
			continue
		}
		programs++
		_, law, _ := strings.Cut(string(result.Law), "/")
		result.Reproducer.Name = fmt.Sprintf("%02d-%s-%s", programs, law, result.Reproducer.Name)
		if f.reproducers == "" {
			continue
		}
		err := files.WriteFile(filepath.Join(f.reproducers, result.Reproducer.Name), func(w io.Writer) error {
			_, err := io.WriteString(w, result.Reproducer.Text)
			return err
		})
		if err != nil {
			return err
		}
	}
	switch {
	case programs == 0:
	case f.reproducers == "":
		report.Notes = append(report.Notes, "--reproducers FOLDER writes a stand-alone program for each failure; the JSON and HTML reports hold them")
	default:
		report.Notes = append(report.Notes, fmt.Sprintf("wrote %s to %s", words.Count(programs, "stand-alone program"), f.reproducers))
	}
	return nil
}
