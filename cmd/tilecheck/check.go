package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// headerFlags are the flags that override what a file says of its members.
type headerFlags struct {
	tileFlags
	partial files.Header
}

func (f *headerFlags) register(cmd *cobra.Command) {
	f.tileFlags.register(cmd)
	flags, h := cmd.Flags(), &f.partial
	flags.Var(flagOf(&h.Members, "RANKS", "", files.ParseMembers), "ranks", "the members, as a count or a list: 4 or 2,3,8-11")
	flags.Var(flagOf(&h.Down, "RANKS", "", optional(model.ParseRanks)), "down", "the ranks that are down, such as 0,3,8-11")
	flags.Var(flagOf(&h.Op, "OP", "", files.ParseAnyOp), "op",
		collective.TreeChoices()+"; for a trace or a program, any collective")
	flags.Var(flagOf(&h.Entries, "RANK", "", func(text string) ([]model.Rank, error) {
		root, err := parseRank(text)
		return []model.Rank{root}, err
	}), "root", "the root (default the first live member)")
	cmd.MarkFlagsMutuallyExclusive("tile", "ranks")
}

func (f *headerFlags) header() (header files.Header, err error) {
	header = f.partial
	if f.given() {
		header.Members, err = f.tile()
	}
	return header, err
}

func init() {
	var checking checkingFlags
	var overrides headerFlags
	var checker commands.Checker
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Check schedules, traces, programs, cast logs and hung jobs",
		Long: `Check schedules (JSON, JSON Lines, CSV, TSV), Open MPI .prof files or their folder, traces,
programs, MSCCL XML, MSCCL++ plans, and the cast logs of an actor mesh. Find who made a job hang
from a folder of PyTorch flight-recorder dumps, NCCL logs or job logs. "-" is standard input.
Flags override a file's own keys.`,
		Example: `  tilecheck check plan.json
  tilecheck check dumps/
  tilecheck check logs/
  tilecheck check --ranks 8 --op reduce --root 2 edges.csv
  tilecheck check --op broadcast --root 0 profiles/`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			return checking.run(cmd, func(ctx context.Context, laws spec.Filter) (_ reports.Report, err error) {
				checker.Header, err = overrides.header()
				if err != nil {
					return reports.Report{}, err
				}
				checker.Laws, checker.Flags, checker.Stdin = laws, typedFlags(cmd), stdinUntil(ctx)
				checker.MSCCL.BufferGiven = cmd.Flags().Changed("buffer")
				return checker.Check(files.WithProgress(ctx, setProgress), paths)
			})
		},
	}
	checking.register(cmd)
	overrides.register(cmd)
	cmd.Flags().BoolVar((*bool)(&checker.Listing), "ordered", false, "demand that the steps can run from top to bottom")
	cmd.Flags().Var(flagOf(&checker.Only, "N", "", parsePositive), "only", "check only the Nth schedule of each file")
	addTraceFlags(cmd, &checker.Trace)
	addProgramFlags(cmd, &checker.Program)
	cmd.Flags().Var(flagOf(&checker.MSCCL.Runtime, "NAME", "", msccl.ParseRuntime), "runtime",
		"the runtime that must load and run MSCCL XML: rccl, azure or msccl (default: those that can)")
	cmd.Flags().Lookup("buffer").Usage += "; MSCCL XML by default has what its proto holds"
	root.AddCommand(cmd)
}
