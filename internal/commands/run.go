package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/tracefile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Runner runs one case on actors and judges it. The case may leave out its rounds and its operator.
type Runner struct {
	catalogue.RunCase
	TraceOptions
	Laws spec.Filter
	// TraceFile, if set, is where the trace is kept.
	TraceFile string
	// Casts, if there are any, are run in place of a collective, while as many members crash as Crashes says.
	Casts   []castlog.Request
	Crashes int
	// Flags is the flags as they were typed, for replay commands.
	Flags []string
}

func (r Runner) withDefaults() catalogue.RunCase {
	c := r.RunCase
	c.Combine = model.Combine(strings.ToLower(string(c.Combine)))
	if c.Op.Combines() {
		c.Combine = cmp.Or(c.Combine, model.Sum)
	}
	if c.Fault != "" {
		c.Rounds = cmp.Or(c.Rounds, 2)
	}
	c.Rounds = cmp.Or(c.Rounds, 1)
	return c
}

// base is what the results of a case have in common.
func (r Runner) base(c fmt.Stringer) spec.Result {
	return spec.Result{
		Subject: c.String(), Evidence: spec.Observed, Cases: 1, Counterexample: check.JSON(c),
		Replay: words.Command(slices.Concat([]string{"tilecheck", "run"}, r.Flags)...),
	}
}

// Run returns the report of the run. An error means that the call is wrong.
func (r Runner) Run(ctx context.Context) (reports.Report, error) {
	switch {
	case r.TraceFile == "-":
		return reports.Report{}, errors.New("--trace needs a file, since the report goes to standard output")
	case len(r.Casts) > 0:
		return r.runCasts(ctx)
	case r.Crashes != 0:
		return reports.Report{}, errors.New("--crashes needs --cast; for a collective, use --down or the explore command")
	}
	c := r.withDefaults()
	if err := c.Validate(); err != nil {
		return reports.Report{}, err
	}
	if len(r.Laws.Among(append(traces.AllLaws(c.Op), spec.ExecAgreement))) == 0 {
		return reports.Report{}, check.ErrNoLaw
	}
	run, err := c.Execute(ctx)
	if err == nil && r.TraceFile != "" {
		for i := range run.Trace.Events {
			run.Trace.Events[i].Line = i + 2
		}
		err = files.WriteFile(r.TraceFile, func(w io.Writer) error { return tracefile.Write(w, run.Trace) })
	}
	if err != nil {
		return reports.Report{}, err
	}
	base := r.base(c)
	ofTrace, err := r.judge(ctx, run.Trace, r.Laws, base)
	if run.Waits != nil {
		base.Figure = &spec.Figure{Waits: run.Waits}
	}
	results := run.Agreement.Results(r.Laws.Among([]spec.Law{spec.ExecAgreement}), base)
	return reports.New("run", c.Seed, append(results, ofTrace...)), err
}
