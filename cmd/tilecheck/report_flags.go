package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/memory"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// output is where a result goes: a file, or standard output.
type output struct{ path string }

func (o *output) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write to `FILE` instead of standard output")
}

func (o *output) toFile() bool { return o.path != "" && o.path != "-" }

func (o *output) write(write func(io.Writer) error) error {
	if o.toFile() {
		return files.WriteFile(o.path, write)
	}
	return files.Buffered(os.Stdout, write)
}

// reportFlags are the flags of every command that ends in a report.
type reportFlags struct {
	output
	style reports.Style
}

func (f *reportFlags) register(cmd *cobra.Command) {
	f.output.register(cmd)
	cmd.Flags().Var(flagOf(&f.style.Format, "FORMAT", "text", reports.ParseFormat), "format", "text, json, junit or html")
	cmd.Flags().BoolVarP(&f.style.Verbose, "verbose", "v", false, "in text, list every law that holds, with its bound and cases")
}

// finish writes the report and returns its exit code.
func (f *reportFlags) finish(report reports.Report) error {
	f.style.Colour = !f.toFile() && term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" &&
		os.Getenv("TERM") != "dumb"
	err := f.write(func(w io.Writer) error { return report.Write(w, f.style) })
	switch {
	case err != nil:
		return err
	case report.Verdict == spec.Holds:
		return nil
	case report.Verdict == spec.Violated:
		return exitViolated
	}
	return exitCannotTell
}

// checkingFlags are the flags of every command that checks laws.
type checkingFlags struct {
	reportFlags
	patterns []string
	budget   time.Duration
}

func (f *checkingFlags) register(cmd *cobra.Command) {
	f.reportFlags.register(cmd)
	cmd.Flags().StringSliceVar(&f.patterns, "law", nil, "check only the laws that match `PATTERN`, such as 'cast/*'")
	cmd.Flags().Var(flagOf(&f.budget, "DURATION", "", parseDuration), "time",
		"stop after this long, such as 30s, and report what is known")
}

func parseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, errors.New("it is not a time such as 500ms, 30s or 5m")
	}
	return duration, nil
}

// run calls check with a context that Ctrl-C and --time end, and finishes with its report.
func (f *checkingFlags) run(cmd *cobra.Command, check func(context.Context, spec.Filter) (reports.Report, error)) error {
	laws, err := spec.NewFilter(f.patterns...)
	if err != nil {
		return fmt.Errorf("--law: %w", err)
	}
	ctx := interruptible(cmd.Context())
	if f.budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, f.budget, fmt.Errorf("--time %v ran out", f.budget))
		defer cancel()
	}
	stop := startProgress(cmd.Name())
	report, err := check(ctx, laws)
	stop()
	if cause := context.Cause(ctx); cause != nil && errors.Is(err, cause) {
		if errors.Is(cause, memory.ErrExhausted) {
			giveUp(cause)
		}
		fmt.Fprintf(os.Stderr, "tilecheck: cannot tell: %v before the input was read\n", cause)
		return exitCannotTell
	}
	if err != nil {
		return err
	}
	supplyStdin(&report)
	return f.finish(report)
}
