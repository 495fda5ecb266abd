package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/internal/conformance"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/knownfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

type conformFlags struct {
	checking checkingFlags
	sweep    sweepFlags
	library  libraryFlags
	options  conformance.Options

	known, writeKnown, vectors string
	knownSource                files.Source
}

func init() {
	var f conformFlags
	cmd := &cobra.Command{
		Use:   "conform [flags] -- COMMAND...",
		Short: "Test another implementation, in any language",
		Long: `Test another implementation, in any language.

COMMAND reads requests from its standard input and writes replies to its standard output, one JSON
object a line. Each fault is shrunk to a small request and shown with a command that replays it.
With --mpi, COMMAND is an MPI launcher. With --torch, it is a Python that has PyTorch.`,
		Example: `  tilecheck conform -- python3 adapter.py
  tilecheck conform --level exact -- tilecheck serve
  tilecheck conform --time 5m --format junit -o conform.xml -- ./adapter
  tilecheck conform --write-known-failures known.jsonl -- ./adapter
  tilecheck conform --write-vectors vectors.jsonl
  tilecheck conform --mpi -- mpirun
  tilecheck conform --torch -- python3`,
		RunE: f.run,
	}
	f.checking.register(cmd)
	f.sweep.register(cmd)
	f.library.register(cmd)
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.Lookup("time").Usage = "run for this long, such as 5m, drawing more cases once the default ones are done"
	flags.Lookup("jobs").Usage = "has no effect: conform runs one adapter or MPI job at a time; use --shard for more"
	flags.Var(flagOf(&f.options.Level, "LEVEL", "contract", conformance.ParseLevel), "level",
		"contract: obey the laws; tree: also have the model's tree; exact: also its order")
	flags.Var(flagOf(&f.options.Timeout, "DURATION", "", parseDuration), "timeout",
		fmt.Sprintf("how long to wait for each reply (default %v for an adapter)", adapter.DefaultTimeout))
	flags.Var(flagOf(&f.options.Case, "JSON", "", optional(conformance.ParseRequest)), "case",
		"make only this request, a counterexample from a report")
	flags.StringVar(&f.known, "known-failures", "", "accept the faults that `FILE` lists")
	flags.StringVar(&f.writeKnown, "write-known-failures", "", "list every fault that is found in `FILE`")
	flags.StringVar(&f.vectors, "write-vectors", "", "write the cases and the model's answers to `FILE`, and test nothing")
	root.AddCommand(cmd)
}

func (f *conformFlags) run(cmd *cobra.Command, command []string) error {
	if cmd.Flags().Changed("write-vectors") {
		return f.writeVectors(cmd, command)
	}
	if len(command) == 0 {
		return errors.New("conform needs a command to test, as in: tilecheck conform -- python3 adapter.py")
	}
	if f.library.chosen(cmd) {
		return f.testLibrary(cmd, command)
	}
	if err := f.prepare(cmd, command); err != nil {
		return err
	}
	return f.checking.run(cmd, func(ctx context.Context, laws spec.Filter) (reports.Report, error) {
		ctx, stop := untilHangUp(ctx)
		defer stop()
		f.options.Options = f.sweep.options(laws)
		found, err := conformance.Run(ctx, adapter.Command(command), f.options)
		if err != nil {
			return found.Report, fmt.Errorf("%s: %w", words.Clip(words.Command(command...), 120), err)
		}
		found.Report = commands.NotingKeys(f.knownSource, found.Report, "note", "format")
		err = writeFailures(f.writeKnown, found.Failures, &found.Report)
		return found.Report, err
	})
}

func (f *conformFlags) prepare(cmd *cobra.Command, command []string) error {
	var err error
	if f.options.Case != nil {
		err = refuseFlags(cmd, "does not go with --case", "shard", "known-failures", "write-known-failures")
	}
	if err == nil && f.writeKnown != "" {
		err = refuseFlags(cmd, "would leave --write-known-failures with only some of the faults", "shard")
	}
	if err == nil && f.known != "" {
		f.knownSource, err = files.Load(f.known, os.Stdin)
		if err == nil {
			f.options.Known, err = conformance.ReadKnownFailures(f.knownSource)
		}
	}
	// Here running out of time can be the normal end of a run, so the run keeps the clock itself.
	f.options.Time, f.checking.budget = f.checking.budget, 0
	f.options.ListFailures = f.writeKnown != ""
	replay := []string{"tilecheck", "conform"}
	for _, name := range []string{"level", "timeout"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			replay = append(replay, "--"+name, flag.Value.String())
		}
	}
	f.options.Replay = func(request string) string {
		return words.Command(slices.Concat(replay, []string{"--case", request, "--"}, command)...)
	}
	f.options.Rerun = words.Command(slices.Concat(replay, []string{"--known-failures", f.known, "--"}, command)...)
	f.options.Again = words.Command(append([]string{"tilecheck"}, os.Args[1:]...)...)
	debug.SetGCPercent(400) // a run keeps a few megabytes and makes much garbage
	return err
}

// writeFailures saves a run's faults if a path is given, and notes that in its report. They are nil if it did not finish.
func writeFailures[E knownfile.Storable](path string, failures *knownfile.List[E], report *reports.Report) error {
	switch {
	case path == "":
		return nil
	case failures == nil:
		report.Notes = append(report.Notes, path+" was not written, because the run did not finish")
		return nil
	}
	report.Notes = append(report.Notes, fmt.Sprintf("wrote %s to %s; --known-failures accepts them",
		words.Count(failures.Len(), "known failure"), path))
	return files.WriteFile(path, failures.Write)
}

func (f *conformFlags) writeVectors(cmd *cobra.Command, command []string) error {
	if len(command) > 0 {
		return errors.New("--write-vectors tests nothing, so it takes no command")
	}
	err := refuseFlags(cmd, "does not go with --write-vectors",
		"mpi", "torch", "level", "case", "known-failures", "write-known-failures", "time", "timeout", "format", "output")
	if err != nil {
		return err
	}
	laws, err := spec.NewFilter(f.checking.patterns...)
	if err != nil {
		return fmt.Errorf("--law: %w", err)
	}
	return (&output{f.vectors}).write(func(w io.Writer) error { return conformance.WriteVectors(w, f.sweep.options(laws)) })
}
