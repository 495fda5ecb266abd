package main

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

func init() {
	var checking checkingFlags
	var plan planFlags
	var maxShapes int
	cmd := &cobra.Command{
		Use:   "prove --tile TILE",
		Short: "Prove the cast laws for a tile of any size and every set of failed ranks",
		Long: `Prove the cast laws for a tile of any size, for every set of failed ranks and every priority, without
enumerating members. Also give the exact depth and fan-out, and how far failures can push the fan-out.`,
		Example: `  tilecheck prove --tile 1000x1000x1000x1000 --tiling bisection
  tilecheck prove --tile host=2048,gpu=8 --tiling fanout:16 --root 77 --format json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return checking.run(cmd, func(ctx context.Context, laws spec.Filter) (reports.Report, error) {
				c, err := plan.cast()
				if err != nil {
					return reports.Report{}, err
				}
				return commands.Prove(ctx, c, laws, maxShapes)
			})
		},
	}
	checking.register(cmd)
	plan.register(cmd)
	cmd.Flags().Var(flagOf(&maxShapes, "N", strconv.Itoa(proof.DefaultMaxShapes), parsePositive), "max-shapes",
		"leave out the figures past this many distinct shapes")
	root.AddCommand(cmd)
}
