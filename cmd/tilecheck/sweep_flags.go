package main

import (
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/spec"
)

// mostJobsPerCore bounds --jobs. More workers would cost memory and finish no sooner.
const mostJobsPerCore = 8

// sweepFlags are the flags of a command that runs many cases.
type sweepFlags struct{ partial sweep.Options }

func (f *sweepFlags) register(cmd *cobra.Command) {
	flags, options := cmd.Flags(), &f.partial
	flags.Uint64Var(&options.Seed, "seed", sweep.DefaultSeed, "the `N` that sampled cases are drawn from")
	flags.Var(flagOf(&options.Jobs, "N", "", parsePositive), "jobs", "how many workers to use (default one per core)")
	flags.Var(flagOf(&options.Shard, "I/N", "", parseShard), "shard",
		"run part I of N, counting from 0; auto or auto/N in a Slurm array or a Kubernetes indexed Job")
}

func (f *sweepFlags) options(laws spec.Filter) sweep.Options {
	options := f.partial
	options.Laws, options.Progress = laws, setProgress
	options.Jobs = min(options.Jobs, mostJobsPerCore*runtime.NumCPU())
	return options
}

func parseShard(text string) (sweep.Shard, error) { return sweep.ParseShard(text, os.Getenv) }
