package suite

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Runner runs one case on actors and judges it. The case may leave out its rounds and its operator.
type Runner struct {
	RunCase
	TraceOptions
	Laws spec.Filter
	// TraceFile, if set, is where the trace is kept.
	TraceFile string
	// Flags is the flags as they were typed, for replay commands.
	Flags []string
}

func (r Runner) withDefaults() RunCase {
	c := r.RunCase
	if c.Combine = model.Combine(strings.ToLower(string(c.Combine))); ledger.Reduces(c.Op) {
		c.Combine = cmp.Or(c.Combine, model.Sum)
	}
	if c.Fault != "" {
		c.Rounds = cmp.Or(c.Rounds, 2)
	}
	c.Rounds = cmp.Or(c.Rounds, 1)
	return c
}

// Run returns the report of the run. An error means that the call is wrong.
func (r Runner) Run(ctx context.Context) (reports.Report, error) {
	c := r.withDefaults()
	if err := c.Validate(); err != nil {
		return reports.Report{}, err
	}
	if len(r.Laws.Among(append(traceLaws(c.Op), spec.ExecAgreement))) == 0 {
		return reports.Report{}, ErrNoLaw
	}
	if r.TraceFile == "-" {
		return reports.Report{}, errors.New("--trace needs a file, since the report goes to standard output")
	}
	run, err := c.execute(ctx)
	if err == nil && r.TraceFile != "" {
		for i := range run.trace.Events {
			run.trace.Events[i].Line = i + 2
		}
		err = formats.WriteFile(r.TraceFile, func(w io.Writer) error { return formats.WriteTrace(w, run.trace) })
	}
	if err != nil {
		return reports.Report{}, err
	}
	base := spec.Result{
		Subject: c.String(), Evidence: spec.Observed, Cases: 1, Counterexample: toJSON(c),
		Replay: words.Command(slices.Concat([]string{"tilecheck", "run"}, r.Flags)...),
	}
	ofTrace, err := r.judge(ctx, run.trace, r.Laws, base)
	if run.waits != nil {
		base.Figure = &spec.Figure{Waits: run.waits}
	}
	results := run.agreement.Results(r.Laws.Among([]spec.Law{spec.ExecAgreement}), base)
	return reports.New("run", c.Seed, append(results, ofTrace...)), err
}
