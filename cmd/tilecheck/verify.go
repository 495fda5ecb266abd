package main

import (
	"context"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

func init() {
	var checking checkingFlags
	var sweep sweepFlags
	var plan planFlags
	var stored string
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Run every law on the built-in model, or the cast laws on one plan",
		Example: `  tilecheck verify
  tilecheck verify --law 'cast/*' --seed 7 --format json -o report.json
  tilecheck verify --tile 1024x1024 --tiling bisection --down 0,3,8-11`,
		Args: cobra.NoArgs,
	}
	verify := func(ctx context.Context, laws spec.Filter) (reports.Report, error) {
		if plan.given() {
			c, err := plan.cast()
			if err != nil {
				return reports.Report{}, err
			}
			return commands.VerifyPlan(ctx, c, sweep.options(laws))
		}
		if err := refuseFlags(cmd, "needs --tile or --mesh", "tiling", "order", "down", "root"); err != nil {
			return reports.Report{}, err
		}
		if cmd.Flags().Changed("case") {
			return commands.Replay([]byte(stored), sweep.options(laws))
		}
		// The sweeps make much garbage. The peak is five times what they keep at their fullest, some tens of megabytes.
		debug.SetGCPercent(400)
		return commands.Verify(ctx, sweep.options(laws))
	}
	cmd.RunE = func(*cobra.Command, []string) error { return checking.run(cmd, verify) }
	checking.register(cmd)
	sweep.register(cmd)
	plan.register(cmd)
	cmd.Flags().StringVar(&stored, "case", "", "check one law on one counterexample, the `JSON` from a report")
	cmd.MarkFlagsMutuallyExclusive("case", "tile")
	root.AddCommand(cmd)
}
