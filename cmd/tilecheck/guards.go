package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/memory"
)

// searchBudget is the most that explore takes unasked, since a search may fill any machine.
var searchBudget = memory.Budget{Bytes: 4 << 30, Source: "the default of --memory"}

// askedMemory is the value of --memory, or 0.
var askedMemory int64

func init() {
	root.PersistentFlags().Var(flagOf(&askedMemory, "SIZE", "", memory.ParseSize), "memory",
		"stop at this much memory (default what ulimit, the cgroup and the machine allow; for explore, at most 4GiB)")
	root.PersistentPreRunE = guard
}

// guard runs before every command. It protects the user's files and holds the command to its memory.
func guard(cmd *cobra.Command, args []string) error {
	inputs, outputs := pathsOf(cmd, args)
	budget := memory.Default()
	switch {
	case askedMemory > 0:
		budget = budget.AtMost(memory.Budget{Bytes: askedMemory, Source: "--memory"})
	case cmd.Name() == "explore":
		budget = budget.AtMost(searchBudget)
	}
	if worker, ran := memory.Supervise(); ran {
		for _, out := range outputs {
			files.RemoveLeftovers(out.path, worker.PID)
		}
		if worker.OutOfMemory {
			giveUp(budget.Exhausted())
		}
		return exitCode(worker.ExitCode)
	}
	if len(outputs) > 0 {
		handleSignals()
	}
	cmd.SetContext(memory.Watch(cmd.Context(), budget, giveUp))
	return guardOutputs(cmd, inputs, outputs)
}

// giveUp ends the program at once with "cannot tell".
func giveUp(cause error) {
	files.AbandonWrites()
	fmt.Fprintf(os.Stderr, "tilecheck: cannot tell: %v; allow more, or try a smaller case\n", cause)
	os.Exit(int(exitCannotTell))
}
