package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

func init() {
	var checking checkingFlags
	var plan planFlags
	var runner commands.Runner
	var casts []string
	cmd := &cobra.Command{
		Use:   "run --tile TILE (--op OP | --cast SENDER:RANKS...)",
		Short: "Run a collective or casts on goroutine actors and check them",
		Long: `Run a collective with a goroutine and a mailbox for each live member, on inputs drawn from the
seed. The results are compared with the pure executor's, and the trace is checked as check would.

With --cast, run casts from several senders to overlapping slices, with sequence numbers, reorder
buffers and replies, and hold their log to the laws of delivery.`,
		Example: `  tilecheck run --tile 2x4 --op allreduce --rounds 10 --trace run.jsonl
  tilecheck run --tile 4x4 --tiling bisection --down 0,5 --op gather
  tilecheck run --tile 2x4 --op allreduce --fault early --history history.html
  tilecheck run --tile 2x4 --cast a:all --cast a:2,3 --cast 5:1-6 --crashes 1 --rounds 3`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return checking.run(cmd, func(ctx context.Context, laws spec.Filter) (_ reports.Report, err error) {
				runner.Cast, err = plan.cast()
				if err != nil {
					return reports.Report{}, err
				}
				runner.Casts, err = parseCasts(casts)
				if err != nil {
					return reports.Report{}, err
				}
				runner.Laws, runner.Flags = laws, typedFlags(cmd)
				return runner.Run(ctx)
			})
		},
	}
	checking.register(cmd)
	plan.register(cmd)
	flags := cmd.Flags()
	flags.Var(flagOf(&runner.Op, "OP", "broadcast", model.ParseOp), "op", collective.TreeChoices())
	flags.Var(flagOf(&runner.Rounds, "N", "", parsePositive), "rounds",
		"how many to run back to back (default 1, or 2 with --fault)")
	flags.StringVar((*string)(&runner.Combine), "combine", "",
		"a reduction's `OPERATOR`: sum (the default), min, max or append")
	flags.BoolVar(&runner.InRankOrder, "rank-order", false, "gather or reduce in rank order, as MPI does, not in preorder")
	flags.Uint64Var(&runner.Seed, "seed", sweep.DefaultSeed, "the `N` that draws the inputs and perturbs the timing")
	flags.StringVar((*string)(&runner.Fault), "fault", "",
		"plant a `FAULT`: duplicate, loss, swap, count-twice, no-wait, stale, finish-twice or early; "+
			"with --cast: duplicate, no-relay, no-buffer, stream-per-slice, drain-one or early-flush")
	flags.StringArrayVar(&casts, "cast", nil, "cast from a rank or a named caller, as `SENDER:RANKS`: a:all, 2:0-3; may repeat")
	flags.IntVar(&runner.Crashes, "crashes", 0, "with --cast, have `N` members crash, at moments that the seed picks")
	for _, ofCollectives := range []string{"op", "combine", "rank-order", "root", "order"} {
		cmd.MarkFlagsMutuallyExclusive("cast", ofCollectives)
	}
	flags.StringVar(&runner.TraceFile, "trace", "", "keep the trace, or the cast log, in `FILE`")
	addTraceFlags(cmd, &runner.TraceOptions)
	root.AddCommand(cmd)
}
